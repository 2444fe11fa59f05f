//! The colours, from the 256 that nearly every terminal has.

use ratatui::prelude::*;
use ratatui::widgets::{Block, BorderType};

pub const BACKGROUND: Color = Color::Indexed(233);
pub const GROUND: Color = Color::Indexed(234);
pub const IN_RANGE: Color = Color::Indexed(235);
pub const BORDER: Color = Color::Indexed(239);
pub const DIM: Color = Color::Indexed(244);
pub const TEXT: Color = Color::Indexed(252);
pub const ACCENT: Color = Color::Indexed(117);
pub const SQUAD: Color = Color::Indexed(17);
pub const ALIEN: Color = Color::Indexed(53);
pub const SELECTED: Color = Color::Indexed(25);
pub const GOOD: Color = Color::Indexed(114);
pub const WARNING: Color = Color::Indexed(221);
pub const BAD: Color = Color::Indexed(203);

pub fn health(share: f32) -> Color {
    match share {
        0.6.. => GOOD,
        0.3.. => WARNING,
        _ => BAD,
    }
}

pub fn pane(title: &str) -> Block<'static> {
    let title = format!(" {title} ").fg(TEXT).bold();
    Block::bordered().border_type(BorderType::Rounded).border_style(BORDER).title(title)
}
