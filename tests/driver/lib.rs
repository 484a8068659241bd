//! Drives the real editor without a window, as a user would: by what controls are called and where things show.
//! The tests, the benchmarks and the manual's screenshots share it.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use diorama_editor::{Editor, Launch};
use diorama_scene::{Handle, Scene};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, accesskit::Role};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use glam::Vec3;

/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(90);
/// Enough for a request to be carried out, and for a menu to find its size and show.
const FRAMES_TO_SETTLE: usize = 3;

pub struct Gui {
    pub harness: Harness<'static, Editor>,
    pointer: Pos2,
    device: wgpu::Device,
}

impl Gui {
    pub fn start(launch: Launch, size: Vec2) -> Gui {
        let builder =
            Harness::builder().with_size(size).with_step_dt(0.1).wgpu_setup(diorama_editor::graphics_setup());
        let mut device = None;
        let harness = builder.build_eframe(|creation| {
            let graphics = creation.wgpu_render_state.clone().expect("a graphics adapter");
            device = Some(graphics.device.clone());
            Editor::new(&creation.egui_ctx, graphics, launch)
        });
        let mut gui = Gui { harness, pointer: Pos2::ZERO, device: device.expect("the editor has started") };
        gui.wait_for_loading();
        gui
    }

    pub fn open(project: &Path, user_folder: &Path) -> Gui {
        let launch = Launch {
            user_folder: user_folder.into(),
            project: Some(project.into()),
            scene: None,
            runtime: None,
        };
        Gui::start(launch, Vec2::new(1280.0, 800.0))
    }

    /// As a driver's reset would.
    pub fn lose_device(&mut self) {
        self.device.destroy();
        self.device.poll(wgpu::PollType::wait_indefinitely()).ok();
        self.harness.step();
    }

    /// Waits for the GPU.
    pub fn finish_drawing(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device is there");
    }

    pub fn editor(&self) -> &Editor {
        self.harness.state()
    }

    pub fn scene(&self) -> &Scene {
        self.editor().workspace().and_then(|workspace| workspace.shown_scene()).expect("an open scene")
    }

    /// The first with this name.
    #[track_caller]
    pub fn object(&self, name: &str) -> Handle {
        let found = self.scene().walk().find(|&object| self.scene().name(object) == name);
        found.unwrap_or_else(|| panic!("no object is called {name}: {:?}", self.names()))
    }

    #[track_caller]
    pub fn position(&self, name: &str) -> Vec3 {
        self.scene().world(self.object(name)).translation.into()
    }

    pub fn names(&self) -> Vec<&str> {
        self.scene().walk().map(|object| self.scene().name(object)).collect()
    }

    pub fn selected(&self) -> Vec<&str> {
        self.editor().selection().iter().map(|&object| self.scene().name(object)).collect()
    }

    /// The labels of the steps that can be undone.
    pub fn steps(&self) -> Vec<String> {
        let history =
            self.editor().workspace().and_then(|workspace| workspace.shown_history()).expect("an open scene");
        history.steps().iter().take(history.position()).map(|step| step.label()).collect()
    }

    pub fn settle(&mut self) {
        self.harness.run_steps(FRAMES_TO_SETTLE);
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, is_so: impl Fn(&Gui) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}. Showing: {:?}", self.labels());
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
        self.settle();
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |gui| gui.shows(text));
    }

    /// Keeps the editor going while `work` runs on another thread.
    pub fn meanwhile<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> T {
        std::thread::scope(|scope| {
            let work = scope.spawn(work);
            self.wait_until("the work ends", |_| work.is_finished());
            work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    pub fn wait_for_loading(&mut self) {
        self.settle();
        self.wait_until("models load", |gui| {
            gui.editor().workspace().is_none_or(|it| it.assets().loading().is_none())
        });
    }

    pub fn labels(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        let text = nodes.filter(|node| node.role() != Role::TextRun);
        text.filter_map(|node| if node.role() == Role::Label { node.value() } else { node.label() }).collect()
    }

    /// Whether any control's name, or any text, holds this.
    pub fn shows(&self, text: &str) -> bool {
        self.labels().iter().any(|label| label.contains(text))
    }

    /// A control before a plain text, and what is on top before what lies under it.
    #[track_caller]
    fn node<'a>(&'a self, name: &'a str) -> egui_kittest::Node<'a> {
        let found = self
            .harness
            .query_all_by_label(name)
            .filter(|node| node.accesskit_node().has_bounds())
            .max_by_key(|node| node.accesskit_node().role() != Role::Label);
        found.unwrap_or_else(|| panic!("nothing is called {name}. Showing: {:?}", self.labels()))
    }

    #[track_caller]
    pub fn rect(&self, name: &str) -> Rect {
        self.node(name).rect()
    }

    #[track_caller]
    pub fn value(&self, name: &str) -> String {
        self.node(name).value().unwrap_or_default()
    }

    #[track_caller]
    pub fn on_screen(&self, world: impl Into<Vec3>) -> Pos2 {
        self.editor().on_screen(world.into()).expect("a point in front of the view")
    }

    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.settle();
    }

    /// Does something with these keys held.
    pub fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Gui)) {
        self.harness.input_mut().modifiers = modifiers;
        act(self);
        self.harness.input_mut().modifiers = Modifiers::NONE;
    }

    pub fn move_to(&mut self, point: Pos2) {
        self.pointer = point;
        self.send([Event::PointerMoved(point)]);
    }

    fn button_event(&self, button: PointerButton, pressed: bool) -> Event {
        Event::PointerButton { pos: self.pointer, button, pressed, modifiers: self.harness.input().modifiers }
    }

    pub fn button(&mut self, button: PointerButton, is_pressed: bool) {
        self.send([self.button_event(button, is_pressed)]);
    }

    pub fn click_at(&mut self, point: Pos2) {
        self.move_to(point);
        [true, false].into_iter().for_each(|is_pressed| self.button(PointerButton::Primary, is_pressed));
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_at(self.rect(name).center());
    }

    #[track_caller]
    pub fn double_click(&mut self, name: &str) {
        self.move_to(self.rect(name).center());
        self.send(
            [true, false, true, false]
                .map(|is_pressed| self.button_event(PointerButton::Primary, is_pressed)),
        );
    }

    #[track_caller]
    pub fn right_click(&mut self, name: &str) {
        self.move_to(self.rect(name).center());
        [true, false].into_iter().for_each(|is_pressed| self.button(PointerButton::Secondary, is_pressed));
    }

    /// Leaves the button down.
    pub fn start_drag(&mut self, from: Pos2, to: Pos2) {
        self.move_to(from);
        self.button(PointerButton::Primary, true);
        self.move_to(from.lerp(to, 0.5));
        self.move_to(to);
    }

    pub fn let_go(&mut self) {
        self.button(PointerButton::Primary, false);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.start_drag(from, to);
        self.let_go();
    }

    /// Shortcuts such as `Ctrl+Z`, one after another. Plain letters and digits come with their text.
    pub fn press(&mut self, shortcuts: &str) {
        for shortcut in shortcuts.split(' ') {
            let name = shortcut.rsplit('+').next().unwrap_or_default();
            let key = Key::from_name(name).unwrap_or_else(|| panic!("no key is called {name}"));
            let [ctrl, shift, alt] = ["Ctrl+", "Shift+", "Alt+"].map(|modifier| shortcut.contains(modifier));
            let modifiers = Modifiers { ctrl, command: ctrl, shift, alt, mac_cmd: false };
            let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
            let text = (shortcut.len() == 1).then(|| Event::Text(name.to_lowercase()));
            self.holding(modifiers, |gui| {
                gui.send([event(true)].into_iter().chain(text).chain([event(false)]))
            });
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.send([Event::Text(text.into())]);
    }

    /// Replaces what a field holds, and leaves it by Enter.
    #[track_caller]
    pub fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.press("Ctrl+A");
        self.type_text(text);
        self.press("Enter");
    }

    /// Runs an action from the palette.
    pub fn run(&mut self, title: &str) {
        self.press("Ctrl+K");
        self.type_text(title);
        self.press("Enter");
    }

    pub fn scroll(&mut self, lines: f32) {
        let (unit, phase, modifiers) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move, Modifiers::NONE);
        self.harness.input_mut().events.push(Event::MouseWheel {
            unit,
            delta: Vec2::Y * lines,
            phase,
            modifiers,
        });
        self.harness.step();
    }

    /// Presses the keys that copy, and gives what went to the clipboard.
    pub fn copy(&mut self) -> Option<String> {
        self.harness.input_mut().events.push(Event::Copy);
        self.harness.step();
        self.copied()
    }

    /// What the last frame put on the clipboard.
    pub fn copied(&self) -> Option<String> {
        self.harness.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        })
    }

    pub fn drop_files(&mut self, paths: &[&Path]) {
        let dropped =
            paths.iter().map(|path| egui::DroppedFile { path: Some(path.into()), ..Default::default() });
        self.harness.input_mut().dropped_files.extend(dropped);
        self.settle();
    }

    /// Whether the last frame asked for no other.
    pub fn is_idle(&self) -> bool {
        self.harness.output().viewport_output.values().all(|output| output.repaint_delay == Duration::MAX)
    }

    pub fn picture(&mut self) -> image::RgbaImage {
        self.harness.render().expect("a picture of the window")
    }
}
