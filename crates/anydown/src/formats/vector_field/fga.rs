//! Reads and writes Unreal's `.fga` (Fluid Grid ASCII).
//!
//! The file is a list of numbers that commas separate. They come in threes: the cell counts, the minimum
//! corner, the maximum corner, and then one vector for each cell.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use glam::{UVec3, Vec3};

use super::axes::Axes;
use super::{EXPORT_AGAIN, VectorField};
use crate::formats::{Problem, limits};
use crate::invalid::LARGEST;
use crate::shape::Grid;
use crate::space::Aabb;

/// Parses an `.fga` file. The result is still in the file's `axes`, which only set the range of a number.
pub(super) fn parse(path: &Path, text: &str, axes: Axes) -> Result<VectorField, Problem> {
    let mut parser = Parser {
        path,
        text,
        tokens: text
            .split(|c: char| c == ',' || c.is_whitespace())
            .filter(|token| !token.is_empty()),
        // The limit on lengths is in metres, and the file may be in centimetres.
        max_magnitude: axes.export_vector(Vec3::splat(LARGEST)).max_element(),
    };
    let counts = parser.next_vector(&"the counts")?;
    if counts.min_element() < 1.0 || counts != counts.round() {
        let cause = format!("the counts {counts} are not whole numbers above zero");
        return Err(Problem::new(path, cause, EXPORT_AGAIN).at(text, 0));
    }
    let min = parser.next_vector(&"the bounds")?;
    let max = parser.next_vector(&"the bounds")?;

    let cell_count = counts.as_dvec3().element_product() as u64;
    limits::CELLS
        .check(path, cell_count)
        .map_err(|problem| problem.at(text, 0))?;
    let mut vectors = Vec::new();
    for cell in 1..=cell_count {
        vectors.push(parser.next_vector(&format_args!("vector {cell} of {cell_count}"))?);
    }

    if let Some(extra_token) = parser.tokens.next() {
        let extra_count = parser.tokens.count() + 1;
        let cause = format!(
            "the counts {counts} call for {cell_count} vectors, and {extra_count} values follow them"
        );
        let fix = "check the counts on the first line";
        return Err(Problem::new(path, cause, fix).at_token(text, extra_token));
    }
    Ok(VectorField {
        counts: counts.as_uvec3(),
        bounds: Some(Aabb { min, max }),
        vectors,
    })
}

struct Parser<'a, Tokens> {
    path: &'a Path,
    text: &'a str,
    tokens: Tokens,
    /// The largest absolute value that a number may have, in the file's units.
    max_magnitude: f32,
}

impl<'a, Tokens: Iterator<Item = &'a str>> Parser<'a, Tokens> {
    /// Parses the next three numbers. `section` names that part of the file in an error.
    fn next_vector(&mut self, section: &dyn Display) -> Result<Vec3, Problem> {
        let x = self.next_number(section)?;
        let y = self.next_number(section)?;
        let z = self.next_number(section)?;
        Ok(Vec3::new(x, y, z))
    }

    fn next_number(&mut self, section: &dyn Display) -> Result<f32, Problem> {
        let Some(token) = self.tokens.next() else {
            let cause = format!("the file ends in {section}");
            let end = self.text.trim_end().len();
            return Err(Problem::new(self.path, cause, EXPORT_AGAIN).at(self.text, end));
        };
        let max = self.max_magnitude;
        let reason = match token.parse::<f32>() {
            Ok(number) if number.abs() <= max => return Ok(number),
            Ok(number) if number.is_finite() => format!("is not between -{max:e} and {max:e}"),
            _ => "is not a finite number".to_owned(),
        };
        let cause = format!("`{token:.40}`, in {section}, {reason}");
        Err(Problem::new(self.path, cause, EXPORT_AGAIN).at_token(self.text, token))
    }
}

/// Writes `grid` as an `.fga` file in `axes`.
///
/// Unreal splits on commas alone, so each line ends in one. The last does not: Unreal warns of
/// truncated data if anything follows the comma after the last value, even the end of the line.
pub(super) fn write(out: &mut impl Write, grid: &Grid, axes: Axes) -> io::Result<()> {
    let UVec3 { x, y, z } = axes.convert_counts(grid.counts().into());
    write!(out, "{x},{y},{z}")?;
    let corners = export_corners(grid, axes);
    for vector in corners.into_iter().chain(axes.export_vectors(grid)) {
        // Adding zero turns a negative zero into a positive one.
        let Vec3 { x, y, z } = vector + 0.0;
        write!(out, ",\n{x},{y},{z}")?;
    }
    writeln!(out)
}

/// Returns the minimum and maximum corners of the grid's bounds, in the file's axes and units.
///
/// Rounding to centimetres and back can flatten bounds that are only one `f32` step thick. The reader
/// refuses flat bounds, so those are widened.
fn export_corners(grid: &Grid, axes: Axes) -> [Vec3; 2] {
    let min = axes.export_vector(grid.bounds().min);
    let mut max = axes.export_vector(grid.bounds().max);
    let read_back = |value: f32| axes.import_vector(Vec3::splat(value)).y;
    for axis in 0..3 {
        while read_back(max[axis]) <= read_back(min[axis]) {
            max[axis] = max[axis].next_up();
        }
    }
    [min, max]
}
