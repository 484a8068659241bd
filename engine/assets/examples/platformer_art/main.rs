//! Makes the platformer template's models and sound: `cargo run -p diorama-assets --example platformer_art`.

mod glb;

use std::{f32::consts::TAU, path::Path};

use glam::Vec3;
use glb::{Glb, Keys::*};

const CORAL: u32 = 0xff7a59;
const CREAM: u32 = 0xfff1dc;
const NIGHT: u32 = 0x2b2d4f;
const TEAL: u32 = 0x22b8b0;
const GRASS: u32 = 0x8bd450;
const LEAF: u32 = 0x3fae6b;
const BLOSSOM: u32 = 0xff9db5;
const SAND: u32 = 0xe9b27c;
const CLAY: u32 = 0xc47f5e;
const GOLD: u32 = 0xffc933;

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/templates/platformer/assets");
    let files = [
        ("hero.glb", hero()),
        ("island.glb", island()),
        ("tree.glb", tree(LEAF)),
        ("blossom.glb", tree(BLOSSOM)),
        ("cloud.glb", cloud()),
        ("coin.glb", coin()),
        ("lift.glb", lift()),
        ("flag.glb", flag()),
    ];
    files.into_iter().try_for_each(|(name, model)| std::fs::write(folder.join(name), model.into_bytes()))?;
    std::fs::write(folder.join("coin.wav"), chime())
}

/// It faces −Z, with its feet at the origin.
fn hero() -> Glb {
    let (mut model, waist) = (Glb::new("Hero"), Vec3::Y * 0.42);
    let body = model.joint(0, "Body", waist.into());
    model.shape(body, CORAL, [0.0, 0.22, 0.0], [0.6, 0.62, 0.5], 0.85);
    model.shape(body, TEAL, [0.0, 0.26, 0.3], [0.42, 0.42, 0.24], 0.7);
    let head = model.joint(body, "Head", [0.0, 0.5, 0.0]);
    model.shape(head, CREAM, [0.0, 0.3, 0.0], [0.78, 0.62, 0.66], 0.85);
    let [arms, legs] = [("Arm", 0.34, 0.4), ("Leg", 0.15, 0.0)].map(|(limb, x, y)| {
        [("L", -1.0), ("R", 1.0)]
            .map(|(side, sign)| model.joint(body, &format!("{limb}.{side}"), [x * sign, y, 0.0]))
    });
    for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
        model.shape(head, NIGHT, [0.15 * sign, 0.32, -0.32], [0.1, 0.17, 0.06], 1.0);
        model.shape(head, CORAL, [0.24 * sign, 0.68, 0.0], [0.2, 0.34, 0.14], 1.0);
        model.shape(arms[side], CREAM, [0.03 * sign, -0.16, 0.0], [0.17, 0.42, 0.17], 0.99);
        model.shape(legs[side], NIGHT, [0.0, -0.21, -0.02], [0.22, 0.42, 0.28], 0.8);
    }
    let (x, z) = (Vec3::X, Vec3::Z);
    let idle = [
        Bob(body, waist, &[0.0, -0.02, 0.0]),
        Turn(head, z, &[0.0, 4.0, 0.0, -4.0, 0.0]),
        Turn(arms[0], z, &[-8.0, -16.0, -8.0]),
        Turn(arms[1], z, &[8.0, 16.0, 8.0]),
    ];
    model.clip("idle", 2.0, &idle);
    let (swing, against) = (&[0.0, 40.0, 55.0, 40.0, 0.0, -40.0, -55.0, -40.0, 0.0], -x);
    let run = [
        Bob(body, waist, &[0.0, 0.09, 0.0, 0.09, 0.0]),
        Turn(body, x, &[-10.0, -10.0]),
        Turn(legs[0], x, swing),
        Turn(legs[1], against, swing),
        Turn(arms[0], against, swing),
        Turn(arms[1], x, swing),
    ];
    model.clip("run", 0.55, &run);
    let jump = [
        Turn(head, x, &[0.0, 12.0]),
        Turn(arms[0], z, &[-60.0, -135.0]),
        Turn(arms[1], z, &[60.0, 135.0]),
        Turn(legs[0], x, &[10.0, 45.0]),
        Turn(legs[1], x, &[-10.0, -35.0]),
    ];
    model.clip("jump", 0.25, &jump);
    model
}

/// Six metres square, with its top at the origin.
fn island() -> Glb {
    let mut model = Glb::new("Island");
    model.shape(0, GRASS, [0.0, -0.3, 0.0], [6.0, 0.6, 6.0], 0.9);
    model.shape(0, SAND, [0.0, -1.0, 0.0], [5.6, 1.6, 5.6], 0.7);
    model.shape(0, CLAY, [0.2, -2.0, 0.1], [4.3, 1.6, 4.2], 0.85);
    model.shape(0, CLAY, [-0.2, -2.9, -0.2], [2.4, 1.6, 2.4], 0.9);
    model
}

fn tree(crown: u32) -> Glb {
    let mut model = Glb::new("Tree");
    model.shape(0, CLAY, [0.0, 0.7, 0.0], [0.36, 1.9, 0.36], 0.9);
    model.shape(0, crown, [0.0, 2.3, 0.0], [1.9, 1.7, 1.9], 1.0);
    model.shape(0, crown, [0.6, 1.75, 0.3], [1.2, 1.0, 1.2], 1.0);
    model.shape(0, crown, [-0.6, 1.85, -0.2], [1.3, 1.1, 1.3], 1.0);
    model
}

fn cloud() -> Glb {
    let mut model = Glb::new("Cloud");
    for (x, y, width) in [(0.0, 0.3, 3.0), (1.8, 0.0, 2.2), (-1.7, -0.1, 2.0)] {
        model.shape(0, 0xffffff, [x, y, 0.0], [width, width * 0.7, width * 0.9], 1.0);
    }
    model
}

fn coin() -> Glb {
    let mut model = Glb::new("Coin");
    model.shape(0, GOLD, [0.0; 3], [0.7, 0.7, 0.2], 1.0);
    model.shape(0, CREAM, [0.0; 3], [0.1, 0.32, 0.22], 0.9);
    model
}

fn lift() -> Glb {
    let mut model = Glb::new("Lift");
    model.shape(0, CREAM, [0.0, -0.15, 0.0], [3.0, 0.3, 3.0], 0.9);
    model.shape(0, TEAL, [0.0, -0.4, 0.0], [2.6, 0.5, 2.6], 0.9);
    model
}

fn flag() -> Glb {
    let mut model = Glb::new("Flag");
    model.shape(0, CREAM, [0.0, 1.5, 0.0], [0.14, 3.2, 0.14], 0.9);
    model.shape(0, GOLD, [0.0, 3.2, 0.0], [0.34; 3], 1.0);
    let cloth = model.joint(0, "Cloth", [0.0, 2.55, 0.0]);
    model.shape(cloth, CORAL, [0.68, 0.0, 0.0], [1.3, 0.85, 0.1], 0.9);
    model.clip("wave", 2.4, &[Turn(cloth, Vec3::Y, &[0.0, 14.0, 18.0, 10.0, 0.0, -14.0, -18.0, -10.0, 0.0])]);
    model
}

/// Two rising notes, as a mono 16-bit WAV file.
fn chime() -> Vec<u8> {
    const RATE: u32 = 22_050;
    let sample = |index: u32| {
        let time = index as f32 / RATE as f32;
        let note = |pitch: f32, age: f32| {
            (TAU * pitch * age).sin() * (-age * 14.0).exp() * (age * 400.0).clamp(0.0, 1.0)
        };
        ((note(988.0, time) + note(1319.0, time - 0.07)) * 9000.0) as i16
    };
    let data: Vec<u8> = (0..RATE * 2 / 5).flat_map(|index| sample(index).to_le_bytes()).collect();
    let (word, length) = (u32::to_le_bytes, data.len() as u32);
    let format = [word(16), [1, 0, 1, 0], word(RATE), word(RATE * 2), [2, 0, 16, 0]].concat();
    [&b"RIFF"[..], &word(36 + length), b"WAVEfmt ", &format, b"data", &word(length), &data].concat()
}
