//! Exports a vector field for another engine, and checks it against that engine's limits.

use std::path::Path;

use super::axes::Axes;
use super::{fga, ktx2, vf};
use crate::formats::Problem;
use crate::formats::paths::lowercase_extension;
use crate::formats::whole::write_whole_with;
use crate::shape::Grid;

/// Unreal imports at most this many cells along an axis.
const UNREAL_MAX_CELLS: u32 = 128;
/// Unreal stores a field as half floats, which hold at most this value.
const UNREAL_MAX_VALUE: f32 = 65_504.0;

/// A file format that holds a vector field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldFormat {
    /// Unreal's `.fga` is left-handed with Z up, in centimetres.
    Fga,
    /// Unity's `.vf` has X mirrored, and does not store its bounds.
    Vf,
    /// A KTX2 3D texture has four floats in a texel, in anydown's own axes and units. Alpha is the length.
    Ktx2,
}

/// The destination and the options for writing a vector field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldFile<'a> {
    path: &'a Path,
    format: FieldFormat,
    /// Whether to keep anydown's own axes and units, instead of converting them to the engine's.
    pub raw: bool,
    /// Whether to write an `.fga` even if Unreal would refuse it.
    pub force: bool,
}

impl<'a> FieldFile<'a> {
    /// Prepares to write to `path`, in the format that its extension names.
    ///
    /// # Errors
    /// Fails if the extension is not `.fga`, `.vf` or `.ktx2`.
    pub fn new(path: &'a Path) -> Result<Self, Problem> {
        let format = match lowercase_extension(path).as_str() {
            "fga" => FieldFormat::Fga,
            "vf" => FieldFormat::Vf,
            "ktx2" => FieldFormat::Ktx2,
            _ => {
                let cause = "this is not a kind of file that a field is baked to";
                let fix = "end its name in .fga, .vf or .ktx2";
                return Err(Problem::new(path, cause, fix));
            }
        };
        Ok(Self {
            path,
            format,
            raw: false,
            force: false,
        })
    }

    /// Returns the format in which the file will be written.
    pub fn format(&self) -> FieldFormat {
        self.format
    }

    /// Checks that the file can hold a grid with these cell `counts`, so that a bake can fail before it starts.
    ///
    /// # Errors
    /// Fails if the format cannot hold such a grid, or its engine would refuse it.
    pub fn check(&self, counts: [u32; 3]) -> Result<(), Problem> {
        match self.format {
            FieldFormat::Fga if !self.force => {
                self.check_counts(counts, UNREAL_MAX_CELLS, "Unreal takes", ", or force it")
            }
            FieldFormat::Vf => self.check_counts(counts, u16::MAX.into(), "a .vf file holds", ""),
            FieldFormat::Fga | FieldFormat::Ktx2 => Ok(()),
        }
    }

    /// Writes `grid` atomically: whole or not at all.
    ///
    /// # Errors
    /// Fails if [`Self::check`] does, if a vector is too large for Unreal, or if the file cannot be written.
    pub fn write(&self, grid: &Grid) -> Result<(), Problem> {
        self.check(grid.counts())?;
        let axes = match self.format {
            FieldFormat::Fga if !self.raw => Axes::Unreal,
            FieldFormat::Vf if !self.raw => Axes::Unity,
            _ => Axes::Native,
        };
        if self.format == FieldFormat::Fga && !self.force {
            self.check_unreal_range(grid, axes)?;
        }
        write_whole_with(self.path, |out| match self.format {
            FieldFormat::Fga => fga::write(out, grid, axes),
            FieldFormat::Vf => vf::write(out, grid, axes),
            FieldFormat::Ktx2 => ktx2::write(out, grid),
        })
    }

    /// Refuses a count above `max`, and suggests counts that fit and keep the same proportions.
    ///
    /// In the message, `limit_source` says what imposes the limit, and `fix_suffix` offers an alternative.
    fn check_counts(
        &self,
        counts: [u32; 3],
        max: u32,
        limit_source: &str,
        fix_suffix: &str,
    ) -> Result<(), Problem> {
        let longest = counts.into_iter().max().unwrap_or_default();
        if longest <= max {
            return Ok(());
        }
        let shrink = |count: u32| (u64::from(count) * u64::from(max) / u64::from(longest)).max(1);
        let [x, y, z] = counts.map(shrink);
        let cause = format!("an axis has {longest} cells, and {limit_source} at most {max}");
        let fix = format!("lower the resolution to {x},{y},{z}{fix_suffix}");
        Err(Problem::new(self.path, cause, fix))
    }

    fn check_unreal_range(&self, grid: &Grid, axes: Axes) -> Result<(), Problem> {
        let max_component = grid
            .vectors()
            .iter()
            .map(|&vector| axes.export_vector(vector).abs().max_element())
            .fold(0.0, f32::max);
        if max_component <= UNREAL_MAX_VALUE {
            return Ok(());
        }
        let cause = format!(
            "a pull comes to {max_component:.0}, and Unreal's half floats hold at most {UNREAL_MAX_VALUE}"
        );
        let fix = "weaken the source, leave its core out of the bounds, or force it";
        Err(Problem::new(self.path, cause, fix))
    }
}
