//! The inspector's Bake buttons, which write the gravity field to a vector field file.

use std::path::Path;

use anydown::field::Batch;
use anydown::formats::FieldFile;
use anydown::{Level, bake};

use crate::base::AnyError;

/// The number of cells along the longest side of the grid.
const RESOLUTION: f32 = 64.0;

/// Bakes the whole level's gravity at `time` to `path`, and returns a summary with the angular error.
pub(super) fn write_field(level: &Level, time: f64, path: &Path) -> Result<String, AnyError> {
    let bounds = level.scene.extent(time);
    let batch = Batch::at(time);
    let cell_counts = (bounds.size() / bounds.size().max_element() * RESOLUTION)
        .ceil()
        .as_uvec3();
    let grid = bake::grid(&level.field, &batch, bounds, cell_counts.into(), drop)?;
    FieldFile::new(path)?.write(&grid)?;
    let error = bake::Error::measure(&level.field, &batch, bounds, |point| grid.vector(point));
    Ok(format!(
        "Wrote {}, from {:.1} to {:.1}. Half of it is within {:.2} degrees, and 95% within {:.1}.",
        path.display(),
        bounds.min,
        bounds.max,
        error.degrees.median,
        error.degrees.p95
    ))
}
