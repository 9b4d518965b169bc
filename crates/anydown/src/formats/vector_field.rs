//! Unreal's `.fga` and Unity's `.vf`.

use std::path::Path;

use glam::{UVec3, Vec3, Vec3Swizzles};

use super::files::{Files, extension};
use super::model::unusable;
use super::{Problem, limits};
use crate::invalid::{Invalid, LARGEST};
use crate::shape::Grid;
use crate::space::Aabb;

const EXPORT_AGAIN: &str = "export the field again";

pub(super) struct Stored {
    pub(super) counts: UVec3,
    pub(super) bounds: Option<Aabb>,
    /// X fastest, then Y, then Z.
    pub(super) vectors: Vec<Vec3>,
}

impl Stored {
    pub(super) fn of(grid: &Grid) -> Self {
        Self { counts: grid.counts().into(), bounds: Some(grid.bounds()), vectors: grid.vectors().to_vec() }
    }

    /// To or from Unreal, which is left-handed with Z up. Lengths are multiplied by `scale`.
    pub(super) fn with_z_up(&self, scale: f64) -> Self {
        self.rearranged(self.counts.xzy(), UVec3::xzy, |vector| (vector.xzy().as_dvec3() * scale).as_vec3())
    }

    /// To or from Unity, which is left-handed, and whose glTF importer mirrors X.
    pub(super) fn mirrored(&self) -> Self {
        self.rearranged(self.counts, |cell| cell.with_x(self.counts.x - 1 - cell.x), |v| v.with_x(-v.x))
    }

    /// The grid between these corners, or where one is left out, the file's own.
    pub(super) fn within(self, min: Option<Vec3>, max: Option<Vec3>) -> Result<Grid, Invalid> {
        let corners =
            min.or(self.bounds.map(|bounds| bounds.min)).zip(max.or(self.bounds.map(|bounds| bounds.max)));
        let missing =
            || Invalid::new("file", "a .vf file does not say where its field lies", "give `min` and `max`");
        let (min, max) = corners.ok_or_else(missing)?;
        Grid::new(self.counts.into(), Aabb { min, max }, self.vectors)
    }

    /// A grid of `counts` in which each cell takes its vector from the cell that `from` names.
    fn rearranged(
        &self,
        counts: UVec3,
        from: impl Fn(UVec3) -> UVec3,
        convert: impl Fn(Vec3) -> Vec3,
    ) -> Self {
        let cell = |i: u32| UVec3::new(i % counts.x, i / counts.x % counts.y, i / counts.x / counts.y);
        let index = |cell: UVec3| (cell.x + self.counts.x * (cell.y + self.counts.y * cell.z)) as usize;
        let vectors =
            (0..self.vectors.len() as u32).map(|i| convert(self.vectors[index(from(cell(i)))])).collect();
        Self {
            counts,
            bounds: self.bounds.map(|bounds| Aabb::around([bounds.min, bounds.max].map(&convert))),
            vectors,
        }
    }
}

/// With `raw`, the file's axes and units are taken as ours.
pub(super) fn read(path: &Path, raw: bool, files: &mut Files) -> Result<Stored, Problem> {
    match extension(path).as_str() {
        "fga" => fga(path, files).map(|stored| if raw { stored } else { stored.with_z_up(0.01) }),
        "vf" => vf(path, &files.read(path)?).map(|stored| if raw { stored } else { stored.mirrored() }),
        _ => {
            Err(Problem::new(path, "this is not a kind of file that holds a vector field", "use .fga or .vf"))
        }
    }
}

/// A field with no scene file to say where it lies.
pub(super) fn alone(path: &Path, files: &mut Files) -> Result<Grid, Problem> {
    let mut stored = read(path, false, files)?;
    if stored.bounds.is_none() {
        let cause = "a .vf file has no bounds, so its cells are taken as 1 m wide, round the origin";
        files.warn(Problem::new(path, cause, "name it in a scene's `grid` shape, with `min` and `max`"));
        stored.bounds = Some(Aabb::centered(stored.counts.as_vec3() * 0.5));
    }
    stored.within(None, None).map_err(|invalid| unusable(path, &invalid))
}

fn fga(path: &Path, files: &mut Files) -> Result<Stored, Problem> {
    let text = files.read_text(path)?;
    let problem = |offset: usize, cause: String| Problem::new(path, cause, EXPORT_AGAIN).at(&text, offset);
    let offset_of = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let mut words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let mut next_vector = |what: &dyn Fn() -> String| {
        let mut vector = Vec3::ZERO;
        for axis in 0..3 {
            let word = words
                .next()
                .ok_or_else(|| problem(text.trim_end().len(), format!("the file ends in {}", what())))?;
            let number = word.parse().ok().filter(|number: &f32| number.abs() <= LARGEST);
            vector[axis] = number.ok_or_else(|| {
                problem(offset_of(word), format!("`{word:.40}`, in {}, is not a finite number", what()))
            })?;
        }
        Ok::<_, Problem>(vector)
    };
    let counts = next_vector(&|| "the counts".to_owned())?;
    if counts.min_element() < 1.0 || counts != counts.round() {
        return Err(problem(0, format!("the counts {counts} are not whole numbers above zero")));
    }
    let (min, max) = (next_vector(&|| "the bounds".to_owned())?, next_vector(&|| "the bounds".to_owned())?);
    let cells = counts.as_dvec3().element_product() as u64;
    limits::CELLS.check(path, cells).map_err(|problem| problem.at(&text, 0))?;
    let vectors = (1..=cells)
        .map(|cell| next_vector(&|| format!("vector {cell} of {cells}")))
        .collect::<Result<_, _>>()?;
    if let Some(extra) = words.next() {
        let cause = format!("{} values after the last vector are ignored", words.count() + 1);
        files.warn(
            Problem::new(path, cause, "check the counts on the first line").at(&text, offset_of(extra)),
        );
    }
    Ok(Stored { counts: counts.as_uvec3(), bounds: Some(Aabb { min, max }), vectors })
}

fn vf(path: &Path, bytes: &[u8]) -> Result<Stored, Problem> {
    let (header, data) = match bytes.split_first_chunk::<10>() {
        Some((header, data)) if header.starts_with(b"VF_V") => (header, data),
        Some((header, _)) if header.starts_with(b"VF_F") => {
            return Err(Problem::new(
                path,
                "the file holds one number a cell (VF_F), which is no pull",
                "export a vector field",
            ));
        }
        _ => {
            return Err(Problem::new(
                path,
                "the file does not begin with `VF_V` and three counts",
                EXPORT_AGAIN,
            ));
        }
    };
    let counts = UVec3::from([4, 6, 8].map(|at| u16::from_le_bytes([header[at], header[at + 1]]).into()));
    limits::CELLS.check(path, counts.as_u64vec3().element_product())?;
    let needed = counts.as_u64vec3().element_product() * 12;
    if needed == 0 || needed != data.len() as u64 {
        let cause = format!(
            "the counts {counts} call for {needed} bytes after byte 10, and there are {}",
            data.len()
        );
        return Err(Problem::new(path, cause, EXPORT_AGAIN));
    }
    let numbers: Vec<f32> = data.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    if let Some(bad) = numbers.iter().position(|number| !number.is_finite()) {
        return Err(Problem::new(
            path,
            format!("the number at byte {} is {}", 10 + bad * 4, numbers[bad]),
            EXPORT_AGAIN,
        ));
    }
    Ok(Stored {
        counts,
        bounds: None,
        vectors: numbers.as_chunks().0.iter().map(|&xyz| Vec3::from_array(xyz)).collect(),
    })
}
