//! Formats results, as JSON lines or as text.

use std::io::{self, Write};

use anydown::glam::Vec3;
use serde::Serialize;

/// A component smaller than this rounds to zero at three decimals.
const ROUNDS_TO_ZERO: f32 = 5e-4;

/// Writes `value` as one line of JSON.
pub(crate) fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Returns the name that a unit variant of an enum has in JSON, such as `inverse_square`.
pub(crate) fn variant_name(variant: impl Serialize) -> String {
    let value = serde_json::json!(variant);
    value.as_str().unwrap_or_default().to_owned()
}

/// Formats a vector with three decimals, and with no minus sign on a zero.
pub(crate) fn format_vector(vector: Vec3) -> String {
    let [x, y, z] = vector.to_array().map(|component| {
        if component.abs() < ROUNDS_TO_ZERO {
            0.0
        } else {
            component
        }
    });
    format!("({x:.3}, {y:.3}, {z:.3})")
}
