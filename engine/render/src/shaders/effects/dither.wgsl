// The parameters of an effect that runs on the CPU.

// How many shades of red, of green and of blue the palette has.
#parameter shades: f32 = 4 from 2 to 32
// Above 0, the palette is instead that many steps from `dark` to `light`.
#parameter ramp: f32 = 0 from 0 to 32
// The darkest colour of a ramp.
#parameter dark: color = 0.06, 0.22, 0.06
// The lightest colour of a ramp.
#parameter light: color = 0.8, 0.88, 0.55
// The side of a dot, in pixels.
#parameter size: f32 = 1 from 1 to 32
