//! Writes a vector field for another engine.

use std::io::{self, Write};
use std::path::Path;

use glam::{UVec3, Vec3};

use super::Problem;
use super::field_axes::Axes;
use super::files::extension;
use super::whole::write_whole_with;
use crate::shape::Grid;

/// The most cells along an axis that Unreal imports.
const UNREAL_MAX_CELLS: u32 = 128;
/// The largest number that Unreal's half floats hold.
const UNREAL_MAX_VALUE: f32 = 65_504.0;

/// A kind of file that holds a vector field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldFormat {
    /// Unreal's `.fga`: left-handed, Z up, in centimetres.
    Fga,
    /// Unity's `.vf`, with X mirrored. It does not hold its bounds.
    Vf,
    /// A KTX2 3D texture of four floats, in anydown's own axes and units. Alpha is the length.
    Ktx2,
}

/// How to write a vector field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldFile<'a> {
    path: &'a Path,
    format: FieldFormat,
    /// Keep anydown's own axes and units.
    pub raw: bool,
    /// Write even an `.fga` that Unreal would refuse.
    pub force: bool,
}

impl<'a> FieldFile<'a> {
    /// In the format that the name of `path` says.
    ///
    /// # Errors
    /// If it names none.
    pub fn new(path: &'a Path) -> Result<Self, Problem> {
        let format = match extension(path).as_str() {
            "fga" => FieldFormat::Fga,
            "vf" => FieldFormat::Vf,
            "ktx2" => FieldFormat::Ktx2,
            _ => {
                return Err(Problem::new(
                    path,
                    "this is not a kind of file that a field is baked to",
                    "end its name in .fga, .vf or .ktx2",
                ));
            }
        };
        Ok(Self {
            path,
            format,
            raw: false,
            force: false,
        })
    }

    /// Its format.
    pub fn format(&self) -> FieldFormat {
        self.format
    }

    /// Says, before any work is done, whether it could hold a grid of `counts`.
    ///
    /// # Errors
    /// If it could not, or its engine would refuse it.
    pub fn check(&self, counts: [u32; 3]) -> Result<(), Problem> {
        let longest = counts.into_iter().max().unwrap_or_default();
        let (most, whose, alternative) = match self.format {
            FieldFormat::Fga if !self.force => (UNREAL_MAX_CELLS, "Unreal takes", ", or force it"),
            FieldFormat::Vf => (u16::MAX.into(), "a .vf file holds", ""),
            _ => return Ok(()),
        };
        if longest <= most {
            return Ok(());
        }
        let [x, y, z] =
            counts.map(|count| (u64::from(count) * u64::from(most) / u64::from(longest)).max(1));
        let cause = format!("an axis has {longest} cells, and {whose} at most {most}");
        Err(Problem::new(
            self.path,
            cause,
            format!("lower the resolution to {x},{y},{z}{alternative}"),
        ))
    }

    /// Writes `grid`, whole or not at all.
    ///
    /// # Errors
    /// As for [`Self::check`]; if a pull is too strong for Unreal; or if the file cannot be written.
    pub fn write(&self, grid: &Grid) -> Result<(), Problem> {
        self.check(grid.counts())?;
        let axes = match self.format {
            FieldFormat::Fga if !self.raw => Axes::Unreal,
            FieldFormat::Vf if !self.raw => Axes::Unity,
            _ => Axes::Own,
        };
        if self.format == FieldFormat::Fga && !self.force {
            self.check_unreal_range(grid, axes)?;
        }
        write_whole_with(self.path, |out| match self.format {
            FieldFormat::Fga => write_fga(out, grid, axes),
            FieldFormat::Vf => write_vf(out, grid, axes),
            FieldFormat::Ktx2 => write_ktx2(out, grid),
        })
    }

    fn check_unreal_range(&self, grid: &Grid, axes: Axes) -> Result<(), Problem> {
        let strongest = grid
            .vectors()
            .iter()
            .map(|&vector| axes.vector_to(vector).abs().max_element())
            .fold(0.0, f32::max);
        if strongest <= UNREAL_MAX_VALUE {
            return Ok(());
        }
        let cause = format!(
            "a pull comes to {strongest:.0}, and Unreal's half floats hold at most {UNREAL_MAX_VALUE}"
        );
        Err(Problem::new(
            self.path,
            cause,
            "weaken the source, leave its core out of the bounds, or force it",
        ))
    }
}

/// The vectors of `grid`, in the order and the units of `axes`.
fn converted(grid: &Grid, axes: Axes) -> impl Iterator<Item = Vec3> {
    axes.cells(grid.counts().into())
        .map(move |index| axes.vector_to(grid.vectors()[index]))
}

/// The corners of the grid's bounds, in the file's axes and units.
///
/// Rounding to centimetres and back can flatten bounds that are only one `f32` step thick. The reader
/// refuses flat bounds, so those are widened.
fn fga_corners(grid: &Grid, axes: Axes) -> [Vec3; 2] {
    let min = axes.vector_to(grid.bounds().min);
    let mut max = axes.vector_to(grid.bounds().max);
    let read_back = |value: f32| axes.vector_from(Vec3::splat(value)).y;
    for axis in 0..3 {
        while read_back(max[axis]) <= read_back(min[axis]) {
            max[axis] = max[axis].next_up();
        }
    }
    [min, max]
}

/// Unreal splits on commas alone, so each line ends in one. The last does not: Unreal warns of
/// truncated data if anything follows the comma after the last value, even the end of the line.
fn write_fga(out: &mut impl Write, grid: &Grid, axes: Axes) -> io::Result<()> {
    let UVec3 { x, y, z } = axes.counts(grid.counts().into());
    write!(out, "{x},{y},{z}")?;
    for vector in fga_corners(grid, axes)
        .into_iter()
        .chain(converted(grid, axes))
    {
        // Adding zero takes the sign off a zero.
        let Vec3 { x, y, z } = vector + 0.0;
        write!(out, ",\n{x},{y},{z}")?;
    }
    writeln!(out)
}

fn write_vf(out: &mut impl Write, grid: &Grid, axes: Axes) -> io::Result<()> {
    out.write_all(b"VF_V")?;
    out.write_all(
        grid.counts()
            .map(|count| (count as u16).to_le_bytes())
            .as_flattened(),
    )?;
    for vector in converted(grid, axes) {
        out.write_all(vector.to_array().map(f32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}

fn words(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// One level, with no compression. The layout is that of Khronos's KTX 2.0 and Data Format specifications.
fn write_ktx2(out: &mut impl Write, grid: &Grid) -> io::Result<()> {
    const IDENTIFIER: &[u8; 12] = b"\xabKTX 20\xbb\r\n\x1a\n";
    const R32G32B32A32_SFLOAT: u32 = 109;
    /// Bytes of the header, its index and the index of one level.
    const HEAD: u32 = 104;
    // Each channel is 32 bits of signed float, for which −1 to 1 is the stated range.
    let channel = |(place, id): (u32, u32)| {
        [
            (place * 32) | 31 << 16 | (0xc0 | id) << 24,
            0,
            (-1.0_f32).to_bits(),
            1.0_f32.to_bits(),
        ]
    };
    // Its length, the basic descriptor of version 2 and 88 bytes, linear BT.709 RGBA, and 16 bytes a texel.
    let format = words(
        [92, 0, 2 | 88 << 16, 0x0001_0101, 0, 16, 0]
            .into_iter()
            .chain((0..).zip([0, 1, 2, 15]).flat_map(channel)),
    );
    let (min, max) = (grid.bounds().min, grid.bounds().max);
    let bounds = format!(
        "anydown.bounds\0{},{},{},{},{},{}\0",
        min.x, min.y, min.z, max.x, max.y, max.z
    );
    let mut keys = Vec::new();
    for pair in ["KTXorientation\0ruo\0", "KTXwriter\0anydown\0", &bounds] {
        keys.extend(
            (pair.len() as u32)
                .to_le_bytes()
                .iter()
                .chain(pair.as_bytes()),
        );
        keys.resize(keys.len().next_multiple_of(4), 0);
    }
    let (keys_at, [x, y, z]) = (HEAD + format.len() as u32, grid.counts());
    let (start, length) = (
        (keys_at as usize + keys.len()).next_multiple_of(16),
        grid.vectors().len() as u64 * 16,
    );
    let header = words([
        R32G32B32A32_SFLOAT,
        4,
        x,
        y,
        z,
        0,
        1,
        1,
        0,
        HEAD,
        format.len() as u32,
        keys_at,
        keys.len() as u32,
    ]);
    let index = [0, 0, start as u64, length, length].map(u64::to_le_bytes);
    let mut bytes = [
        &IDENTIFIER[..],
        &header,
        index.as_flattened(),
        &format,
        &keys,
    ]
    .concat();
    bytes.resize(start, 0);
    out.write_all(&bytes)?;
    for vector in grid.vectors() {
        out.write_all(
            vector
                .extend(vector.length())
                .to_array()
                .map(f32::to_le_bytes)
                .as_flattened(),
        )?;
    }
    Ok(())
}
