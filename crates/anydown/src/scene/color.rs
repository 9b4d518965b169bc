//! Colours, as scene files write them.

use std::str::FromStr;

use crate::invalid::{Invalid, suggest};

/// Red, green and blue in sRGB, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 3]);

/// The colours that have names, as `0xRRGGBB`.
const NAMED: [(&str, u32); 13] = [
    ("black", 0x1a1a22),
    ("blue", 0x4a7fe0),
    ("brown", 0x8f6240),
    ("cyan", 0x4fd0dd),
    ("gray", 0x8d909a),
    ("green", 0x5dbb63),
    ("grey", 0x8d909a),
    ("orange", 0xf2933d),
    ("pink", 0xf28cb8),
    ("purple", 0x9463d6),
    ("red", 0xe0504a),
    ("white", 0xf4f4f0),
    ("yellow", 0xf2d24b),
];

impl Color {
    /// The colour `0xRRGGBB`.
    pub fn hex(rgb: u32) -> Self {
        Self([16, 8, 0].map(|shift| f32::from((rgb >> shift) as u8) / 255.0))
    }
}

/// Reads `#rrggbb`, `#rgb` or a plain name such as `orange`.
impl FromStr for Color {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if let Some(&(_, rgb)) = NAMED
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text))
        {
            return Ok(Self::hex(rgb));
        }
        let digits: Option<Vec<u32>> = text
            .trim_start_matches('#')
            .chars()
            .map(|digit| digit.to_digit(16))
            .collect();
        match digits.as_deref() {
            Some(digits) if digits.len() == 6 => Ok(Self::hex(
                digits.iter().fold(0, |rgb, digit| rgb * 16 + digit),
            )),
            // Multiplying by 0x11 doubles each digit.
            Some(&[r, g, b]) => Ok(Self::hex((r << 16 | g << 8 | b) * 0x11)),
            _ => {
                let fix = format!(
                    "write it as \"#rrggbb\", or {}",
                    suggest(text, NAMED.map(|(name, _)| name))
                );
                Err(Invalid::new(
                    "color",
                    format!("`{text}` is not a colour"),
                    fix,
                ))
            }
        }
    }
}
