//! Reads and writes the `.vf` volume file of Unity's Visual Effect Graph.
//!
//! The file is a FourCC, three `u16` cell counts, and then three `f32` for each cell, all little-endian.

use std::io::{self, Write};
use std::path::Path;

use glam::{UVec3, Vec3};

use super::axes::Axes;
use super::{EXPORT_AGAIN, VectorField};
use crate::formats::{Problem, limits};
use crate::shape::Grid;

/// This FourCC marks a file with a vector in each cell.
const VECTOR_FOURCC: &[u8] = b"VF_V";
/// This FourCC marks a file with a scalar in each cell, such as a signed distance field.
const SCALAR_FOURCC: &[u8] = b"VF_F";
/// The FourCC and the counts take this many bytes.
const HEADER_BYTES: usize = 10;
/// The byte offsets of the X, Y and Z counts in the header.
const COUNT_OFFSETS: [usize; 3] = [4, 6, 8];
const FLOAT_BYTES: usize = size_of::<f32>();
const VECTOR_BYTES: u64 = 3 * FLOAT_BYTES as u64;

/// Parses a `.vf` file. The result is still in the file's axes.
pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<VectorField, Problem> {
    let (header, data) = match bytes.split_first_chunk::<HEADER_BYTES>() {
        Some((header, data)) if header.starts_with(VECTOR_FOURCC) => (header, data),
        Some((header, _)) if header.starts_with(SCALAR_FOURCC) => {
            let cause = "the file holds one number a cell (VF_F), which is no pull";
            return Err(Problem::new(path, cause, "export a vector field"));
        }
        _ => {
            let cause = "the file does not begin with `VF_V` and three counts";
            return Err(Problem::new(path, cause, EXPORT_AGAIN));
        }
    };
    let count_at = |offset: usize| u16::from_le_bytes([header[offset], header[offset + 1]]);
    let counts = UVec3::from(COUNT_OFFSETS.map(count_at).map(u32::from));
    let cell_count = counts.as_u64vec3().element_product();
    limits::CELLS.check(path, cell_count)?;
    let expected_bytes = cell_count * VECTOR_BYTES;
    if cell_count == 0 || expected_bytes != data.len() as u64 {
        let cause = format!(
            "the counts {counts} call for {expected_bytes} bytes after byte {HEADER_BYTES}, and there are {}",
            data.len()
        );
        return Err(Problem::new(path, cause, EXPORT_AGAIN));
    }

    let (floats, _) = data.as_chunks::<FLOAT_BYTES>();
    for (index, &float) in floats.iter().enumerate() {
        let number = f32::from_le_bytes(float);
        if !number.is_finite() {
            let offset = HEADER_BYTES + index * FLOAT_BYTES;
            let cause = format!("the number at byte {offset} is {number}");
            return Err(Problem::new(path, cause, EXPORT_AGAIN));
        }
    }
    let (cells, _) = floats.as_chunks::<3>();
    let vectors = cells
        .iter()
        .map(|cell| Vec3::from_array(cell.map(f32::from_le_bytes)))
        .collect();
    Ok(VectorField {
        counts,
        bounds: None,
        vectors,
    })
}

/// Writes `grid` as a `.vf` file in `axes`. Each of its counts must fit in a `u16`.
pub(super) fn write(out: &mut impl Write, grid: &Grid, axes: Axes) -> io::Result<()> {
    out.write_all(VECTOR_FOURCC)?;
    for count in grid.counts() {
        out.write_all(&(count as u16).to_le_bytes())?;
    }
    for vector in axes.export_vectors(grid) {
        out.write_all(vector.to_array().map(f32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}
