//! Unreal's `.fga` and Unity's `.vf`.

use std::path::Path;

use glam::{UVec3, Vec3};

use super::field_axes::Axes;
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
    /// With the file's axes and units converted to ours.
    fn converted(self, axes: Axes) -> Self {
        if axes == Axes::Own {
            return self;
        }
        let vectors = axes
            .cells(self.counts)
            .map(|index| axes.vector_from(self.vectors[index]))
            .collect();
        let bounds = self.bounds.map(|Aabb { min, max }| Aabb {
            min: axes.vector_from(min),
            max: axes.vector_from(max),
        });
        Self {
            counts: axes.counts(self.counts),
            bounds,
            vectors,
        }
    }

    /// The grid between these corners, or where one is left out, the file's own.
    pub(super) fn within(self, min: Option<Vec3>, max: Option<Vec3>) -> Result<Grid, Invalid> {
        let corners = min
            .or(self.bounds.map(|bounds| bounds.min))
            .zip(max.or(self.bounds.map(|bounds| bounds.max)));
        let missing = || {
            Invalid::new(
                "file",
                "a .vf file does not say where its field lies",
                "give `min` and `max`",
            )
        };
        let (min, max) = corners.ok_or_else(missing)?;
        Grid::new(self.counts.into(), Aabb { min, max }, self.vectors)
    }
}

/// With `raw`, the file's axes and units are taken as ours.
pub(super) fn read(path: &Path, raw: bool, files: &mut Files) -> Result<Stored, Problem> {
    let unless_raw = |axes: Axes| if raw { Axes::Own } else { axes };
    match extension(path).as_str() {
        "fga" => {
            let axes = unless_raw(Axes::Unreal);
            Ok(fga(path, axes, files)?.converted(axes))
        }
        "vf" => Ok(vf(path, &files.read(path)?)?.converted(unless_raw(Axes::Unity))),
        _ => Err(Problem::new(
            path,
            "this is not a kind of file that holds a vector field",
            "use .fga or .vf",
        )),
    }
}

/// A field with no scene file to say where it lies.
pub(super) fn alone(path: &Path, files: &mut Files) -> Result<Grid, Problem> {
    let stored = read(path, false, files)?;
    if stored.bounds.is_none() {
        let cause = "a .vf file does not say where its field lies";
        let fix = "name it in a scene, as `shape = { type = \"grid\", file = \"…\", min = […], max = […] }`";
        return Err(Problem::new(path, cause, fix));
    }
    stored
        .within(None, None)
        .map_err(|invalid| unusable(path, &invalid))
}

fn fga(path: &Path, axes: Axes, files: &mut Files) -> Result<Stored, Problem> {
    // The limit on lengths is in metres, and the file may be in centimetres.
    let max_value = axes.vector_to(Vec3::splat(LARGEST)).max_element();
    let text = files.read_text(path)?;
    let problem =
        |offset: usize, cause: String| Problem::new(path, cause, EXPORT_AGAIN).at(&text, offset);
    let offset_of = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let mut words = text
        .split(|c: char| c == ',' || c.is_whitespace())
        .filter(|word| !word.is_empty());
    let mut next_vector = |what: &dyn Fn() -> String| {
        let mut vector = Vec3::ZERO;
        for axis in 0..3 {
            let word = words.next().ok_or_else(|| {
                problem(
                    text.trim_end().len(),
                    format!("the file ends in {}", what()),
                )
            })?;
            let fault = match word.parse::<f32>() {
                Ok(number) if number.abs() <= max_value => {
                    vector[axis] = number;
                    continue;
                }
                Ok(number) if number.is_finite() => {
                    format!("is not between -{max_value:e} and {max_value:e}")
                }
                _ => "is not a finite number".to_owned(),
            };
            let cause = format!("`{word:.40}`, in {}, {fault}", what());
            return Err(problem(offset_of(word), cause));
        }
        Ok::<_, Problem>(vector)
    };
    let counts = next_vector(&|| "the counts".to_owned())?;
    if counts.min_element() < 1.0 || counts != counts.round() {
        return Err(problem(
            0,
            format!("the counts {counts} are not whole numbers above zero"),
        ));
    }
    let (min, max) = (
        next_vector(&|| "the bounds".to_owned())?,
        next_vector(&|| "the bounds".to_owned())?,
    );
    let cells = counts.as_dvec3().element_product() as u64;
    limits::CELLS
        .check(path, cells)
        .map_err(|problem| problem.at(&text, 0))?;
    let vectors = (1..=cells)
        .map(|cell| next_vector(&|| format!("vector {cell} of {cells}")))
        .collect::<Result<_, _>>()?;
    if let Some(extra) = words.next() {
        let cause = format!(
            "the counts {counts} call for {cells} vectors, and {} values follow them",
            words.count() + 1
        );
        return Err(
            Problem::new(path, cause, "check the counts on the first line")
                .at(&text, offset_of(extra)),
        );
    }
    Ok(Stored {
        counts: counts.as_uvec3(),
        bounds: Some(Aabb { min, max }),
        vectors,
    })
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
    let counts =
        UVec3::from([4, 6, 8].map(|at| u16::from_le_bytes([header[at], header[at + 1]]).into()));
    limits::CELLS.check(path, counts.as_u64vec3().element_product())?;
    let needed = counts.as_u64vec3().element_product() * 12;
    if needed == 0 || needed != data.len() as u64 {
        let cause = format!(
            "the counts {counts} call for {needed} bytes after byte 10, and there are {}",
            data.len()
        );
        return Err(Problem::new(path, cause, EXPORT_AGAIN));
    }
    let numbers = data.as_chunks().0;
    if let Some(bad) = numbers
        .iter()
        .position(|&bytes| !f32::from_le_bytes(bytes).is_finite())
    {
        let cause = format!(
            "the number at byte {} is {}",
            10 + bad * 4,
            f32::from_le_bytes(numbers[bad])
        );
        return Err(Problem::new(path, cause, EXPORT_AGAIN));
    }
    let vectors = numbers
        .as_chunks()
        .0
        .iter()
        .map(|xyz| Vec3::from_array(xyz.map(f32::from_le_bytes)));
    Ok(Stored {
        counts,
        bounds: None,
        vectors: vectors.collect(),
    })
}
