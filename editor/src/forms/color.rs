//! A swatch that opens a picker, beside the colour in hexadecimal.

use egui::{
    Popup, PopupCloseBehavior, Sense, Ui, WidgetInfo, WidgetType,
    color_picker::{self, Alpha},
    ecolor::Hsva,
    vec2,
};
use serde_json::{Value, json};

use crate::{design::*, language::tr};

/// `#f80`, `ff8800` or `#ff880080`.
fn read_hex(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim().trim_start_matches('#');
    let digits: String =
        if digits.len() <= 4 { digits.chars().flat_map(|digit| [digit; 2]).collect() } else { digits.into() };
    let number = u32::from_str_radix(&digits, 16).ok()?;
    match digits.len() {
        6 => Some((number << 8 | 0xff).to_be_bytes()),
        8 => Some(number.to_be_bytes()),
        _ => None,
    }
}

/// Gives the new colour, and whether it is still being dragged.
pub(super) fn show(ui: &mut Ui, name: &str, value: &Value, is_mixed: bool) -> Option<(Value, bool)> {
    let bytes = [0, 1, 2, 3].map(|index| (value[index].as_f64().unwrap_or(1.0) * 255.0).round() as u8);
    let [red, green, blue, alpha] = bytes;
    let (rect, swatch) =
        ui.allocate_exact_size(vec2((ui.available_width() * 0.35).min(64.0), ROW), Sense::click());
    swatch.widget_info(|| WidgetInfo::labeled(WidgetType::ColorButton, true, name));
    let fill = if is_mixed {
        tokens(ui).field
    } else {
        egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha)
    };
    let edge = if swatch.hovered() || swatch.has_focus() { tokens(ui).text } else { tokens(ui).border };
    ui.painter().rect(rect, RADIUS, fill, (1.0, edge), egui::StrokeKind::Inside);

    let hex = format!(
        "#{red:02x}{green:02x}{blue:02x}{}",
        if alpha == 255 { String::new() } else { format!("{alpha:02x}") }
    );
    let (_, typed) =
        text_value(ui, &tr!("{name} in hexadecimal", name = name), if is_mixed { "" } else { &hex }, "—");
    let mut new = typed.and_then(|text| read_hex(&text)).map(|bytes| (bytes, false));
    Popup::from_toggle_button_response(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
        |ui| {
            // The hue is kept here, since a grey has none.
            let kept = ui
                .data(|data| data.get_temp::<Hsva>(swatch.id))
                .filter(|kept| kept.to_srgba_unmultiplied() == bytes);
            let mut color = kept.unwrap_or_else(|| Hsva::from_srgba_unmultiplied(bytes));
            ui.spacing_mut().slider_width = 240.0;
            if color_picker::color_picker_hsva_2d(ui, &mut color, Alpha::OnlyBlend) {
                new = Some((color.to_srgba_unmultiplied(), ui.input(|input| input.pointer.any_down())));
                ui.data_mut(|data| data.insert_temp(swatch.id, color));
            }
        },
    );
    new.map(|(bytes, is_live)| (json!(bytes.map(|byte| (f64::from(byte) / 0.255).round() / 1e3)), is_live))
}

#[cfg(test)]
mod tests {
    #[test]
    fn colours_are_read_as_people_paste_them() {
        for text in ["#f80", "FF8800", " #ff8800ff "] {
            assert_eq!(super::read_hex(text), Some([255, 136, 0, 255]), "{text}");
        }
        assert_eq!(["orange", "#ff880", ""].map(super::read_hex), [None; 3]);
    }
}
