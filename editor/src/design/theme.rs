//! Makes egui's own widgets, and the dock, follow the tokens.

use diorama_workspace::UserSettings;
use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Margin, Shadow, Stroke,
    TextStyle, epaint::text::VariationCoords, style::ScrollStyle, vec2,
};

use super::{text, *};

pub fn install_fonts(context: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let inter = |weight: f32| {
        let coords = VariationCoords::new([(b"wght", weight)]);
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE)
            .tweak(FontTweak { coords, ..Default::default() })
    };
    // Icons have a family of their own, since Inter uses some of the same private code points.
    for (name, data, family) in [
        ("inter", inter(430.0), FontFamily::Proportional),
        ("inter-strong", inter(600.0), strong_font().family),
        ("phosphor", egui_phosphor::Variant::Regular.font_data(), icon_font(1.0).family),
    ] {
        fonts.font_data.insert(name.into(), data.into());
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    context.set_fonts(fonts);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        options.quit_shortcuts.clear();
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
}

pub fn apply(context: &egui::Context, settings: &UserSettings) {
    let tokens = Tokens::of(settings);
    tokens.install(context);
    context.set_zoom_factor(settings.interface.scale);
    context.set_theme(if tokens.is_dark { egui::Theme::Dark } else { egui::Theme::Light });
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Body, body_font()),
            (TextStyle::Button, body_font()),
            (TextStyle::Small, small_font()),
            (TextStyle::Heading, text::title_font()),
            (TextStyle::Monospace, FontId::monospace(12.5)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.45;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(GAP, GAP), vec2(PAD + 2.0, 2.0));
        (spacing.interact_size, spacing.menu_margin) = (vec2(ROW, ROW), Margin::same(GAP as i8));
        (spacing.tooltip_width, spacing.icon_width) = (340.0, 16.0);
        spacing.scroll =
            ScrollStyle { bar_width: 8.0, dormant_handle_opacity: 0.35, ..ScrollStyle::floating() };
        color_widgets(&mut style.visuals, &tokens);
    });
}

fn color_widgets(visuals: &mut egui::Visuals, tokens: &Tokens) {
    let color = Color32::from_black_alpha(if tokens.is_dark { 110 } else { 36 });
    let shadow = Shadow { offset: [0, 4], blur: 18, spread: 0, color };
    (visuals.panel_fill, visuals.window_fill) = (tokens.panel, tokens.raised);
    (visuals.window_shadow, visuals.popup_shadow) = (shadow, shadow);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (PAD.into(), (RADIUS + 2.0).into());
    visuals.window_stroke = Stroke::new(1.0, tokens.border);
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (tokens.field, tokens.raised);
    (visuals.selection.bg_fill, visuals.selection.stroke) =
        (tokens.field.lerp_to_gamma(tokens.accent, 0.45), Stroke::new(1.0, tokens.text));
    (visuals.hyperlink_color, visuals.text_cursor.stroke.color) = (tokens.accent, tokens.accent);
    (visuals.warn_fg_color, visuals.error_fg_color) = (tokens.warning, tokens.error);
    visuals.weak_text_color = Some(tokens.text_faint);
    // A blinking cursor would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, tokens.panel),
        (&mut widgets.inactive, tokens.field),
        (&mut widgets.hovered, tokens.hover),
        (&mut widgets.active, tokens.hover),
        (&mut widgets.open, tokens.hover),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
        (widget.fg_stroke, widget.corner_radius) = (Stroke::new(1.0, tokens.text), RADIUS.into());
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, tokens.border);
    widgets.active.bg_stroke = Stroke::new(1.0, tokens.accent);
}

pub fn dock_style(ui: &egui::Ui) -> egui_dock::Style {
    let (tokens, mut style) = (tokens(ui), egui_dock::Style::from_egui(ui.style()));
    (style.dock_area_padding, style.main_surface_border_stroke) = (None, Stroke::NONE);
    (style.separator.width, style.separator.extra) = (2.0, 110.0);
    (style.separator.color_idle, style.separator.color_hovered) = (tokens.window, tokens.accent);
    style.separator.color_dragged = tokens.accent;
    (style.tab_bar.bg_fill, style.tab_bar.hline_color) = (tokens.window, tokens.window);
    (style.tab_bar.height, style.tab_bar.corner_radius) = (ROW + 2.0, CornerRadius::ZERO);
    style.tab_bar.show_scroll_bar_on_overflow = false;
    let (tab, top) = (&mut style.tab, CornerRadius { nw: 5, ne: 5, sw: 0, se: 0 });
    for (look, fill, text) in [
        (&mut tab.active, tokens.panel, tokens.text),
        (&mut tab.focused, tokens.panel, tokens.text),
        (&mut tab.active_with_kb_focus, tokens.panel, tokens.accent),
        (&mut tab.focused_with_kb_focus, tokens.panel, tokens.accent),
        (&mut tab.inactive, tokens.window, tokens.text_faint),
        (&mut tab.inactive_with_kb_focus, tokens.window, tokens.accent),
        (&mut tab.hovered, tokens.raised, tokens.text),
    ] {
        (look.bg_fill, look.outline_color, look.text_color, look.corner_radius) = (fill, fill, text, top);
    }
    (tab.tab_body.inner_margin, tab.tab_body.stroke) = (Margin::ZERO, Stroke::NONE);
    (tab.tab_body.bg_fill, tab.tab_body.corner_radius) = (tokens.panel, CornerRadius::ZERO);
    (style.buttons.close_tab_color, style.buttons.close_tab_active_color) = (tokens.text_faint, tokens.text);
    style.buttons.close_tab_bg_fill = tokens.hover;
    style.overlay.selection_color = tokens.accent.gamma_multiply(0.35);
    style
}
