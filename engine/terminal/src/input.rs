//! Keys, pastes and the mouse as the bytes that xterm sends.

use vt100::{MouseProtocolEncoding, MouseProtocolMode, Screen};

#[derive(Clone, Copy, Default)]
pub struct Held {
    pub shift: bool,
    pub alt: bool,
    pub ctrl: bool,
}

#[derive(Clone, Copy)]
pub enum Key {
    Letter(char),
    Enter,
    Tab,
    Backspace,
    Escape,
    Up,
    Down,
    Right,
    Left,
    Home,
    End,
    Insert,
    Delete,
    PageUp,
    PageDown,
    /// 1 to 12.
    Function(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mouse {
    /// 0 is the left button, 1 the middle and 2 the right.
    Press(u8),
    Release(u8),
    Move(Option<u8>),
    WheelUp,
    WheelDown,
}

pub fn key(screen: &Screen, key: Key, held: Held) -> Vec<u8> {
    let code = 1 + u8::from(held.shift) + 2 * u8::from(held.alt) + 4 * u8::from(held.ctrl);
    let lettered = |letter: char, is_application: bool| match code {
        1 if is_application => format!("\x1bO{letter}"),
        1 => format!("\x1b[{letter}"),
        _ => format!("\x1b[1;{code}{letter}"),
    };
    let cursor = |letter| lettered(letter, screen.application_cursor());
    let numbered =
        |number: u8| if code == 1 { format!("\x1b[{number}~") } else { format!("\x1b[{number};{code}~") };
    let plain = |letter: char| if held.alt { format!("\x1b{letter}") } else { letter.into() };
    let text = match key {
        Key::Letter(letter) if held.ctrl => match letter.to_ascii_uppercase() {
            control @ '@'..='_' => plain(char::from(control as u8 - b'@')),
            ' ' | '2' => plain('\0'),
            '6' => plain('\x1e'),
            '/' | '-' => plain('\x1f'),
            _ => String::new(),
        },
        Key::Letter(letter) => plain(letter),
        Key::Enter => plain('\r'),
        Key::Tab if held.shift => "\x1b[Z".into(),
        Key::Tab => plain('\t'),
        Key::Backspace => plain(if held.ctrl { '\x08' } else { '\x7f' }),
        Key::Escape => plain('\x1b'),
        Key::Up => cursor('A'),
        Key::Down => cursor('B'),
        Key::Right => cursor('C'),
        Key::Left => cursor('D'),
        Key::Home => cursor('H'),
        Key::End => cursor('F'),
        Key::Insert => numbered(2),
        Key::Delete => numbered(3),
        Key::PageUp => numbered(5),
        Key::PageDown => numbered(6),
        Key::Function(number @ 1..=4) => lettered(char::from(b'O' + number), true),
        Key::Function(number @ 5..=12) => numbered([15, 17, 18, 19, 20, 21, 23, 24][usize::from(number) - 5]),
        Key::Function(_) => String::new(),
    };
    text.into_bytes()
}

/// Pasted text stays text: it can hold no escape sequence that would end the bracket early.
pub fn paste(screen: &Screen, text: &str) -> Vec<u8> {
    let mut text = text.replace("\r\n", "\r").replace('\n', "\r");
    text.retain(|letter| !letter.is_control() || letter == '\r' || letter == '\t');
    if screen.bracketed_paste() { format!("\x1b[200~{text}\x1b[201~") } else { text }.into_bytes()
}

/// Empty unless the program has asked for this kind of event.
pub fn mouse(screen: &Screen, event: Mouse, held: Held, row: u16, column: u16) -> Vec<u8> {
    use MouseProtocolMode::{AnyMotion, ButtonMotion, Press};
    let is_sgr = screen.mouse_protocol_encoding() == MouseProtocolEncoding::Sgr;
    let button = match (event, screen.mouse_protocol_mode()) {
        (_, MouseProtocolMode::None) | (Mouse::Release(_), Press) => return Vec::new(),
        (Mouse::Press(button), _) => button,
        (Mouse::Release(button), _) if is_sgr => button,
        (Mouse::Release(_), _) => 3,
        (Mouse::Move(Some(button)), ButtonMotion | AnyMotion) => 32 + button,
        (Mouse::Move(None), AnyMotion) => 35,
        (Mouse::Move(_), _) => return Vec::new(),
        (Mouse::WheelUp, _) => 64,
        (Mouse::WheelDown, _) => 65,
    };
    let button = button + 4 * u8::from(held.shift) + 8 * u8::from(held.alt) + 16 * u8::from(held.ctrl);
    let numbers = [u32::from(button), u32::from(column) + 1, u32::from(row) + 1];
    if is_sgr {
        let end = if matches!(event, Mouse::Release(_)) { 'm' } else { 'M' };
        return format!("\x1b[<{};{};{}{end}", numbers[0], numbers[1], numbers[2]).into_bytes();
    }
    let shifted = numbers.map(|number| number + 32);
    let body = match screen.mouse_protocol_encoding() {
        MouseProtocolEncoding::Utf8 => {
            shifted.into_iter().filter_map(char::from_u32).collect::<String>().into_bytes()
        }
        _ => shifted.map(|number| number.min(255) as u8).into(),
    };
    [b"\x1b[M".as_slice(), &body].concat()
}
