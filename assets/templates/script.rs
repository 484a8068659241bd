use diorama::*;

#[derive(Script)]
struct Spin {
    /// How fast it turns.
    #[field(default = 30.0, unit = "°/s")]
    speed: f32,
}

// Scripts can also have start, stop, message, contact_enter, contact_leave, trigger_enter and trigger_leave.
impl Callbacks for Spin {
    // Runs 60 times a second.
    fn update(&mut self, this: Object, seconds: f32) {
        this.rotate(vec3(0.0, self.speed * seconds, 0.0));
    }
}
