//! Reads the Moving AI Lab's pathfinding benchmarks: `.3dmap` voxel maps and `.3dscen` scenarios.

use std::path::Path;

use glam::IVec3;

use super::{Problem, read_text};
use crate::nav::VoxelMap;

/// A cell coordinate must be smaller in magnitude than this, so that it fits in an `i32`.
const MAX_COORDINATE: f64 = 1e9;
/// A `.3dscen` file begins with at most this many header lines: its version, and the name of its map.
const SCENARIO_HEADER_LINES: usize = 2;
/// The fix for a map with no valid header.
const MAP_HEADER_FIX: &str = "begin it with `voxel X Y Z`";
/// The fix for a missing or incomplete scenario.
const SCENARIO_FIX: &str = "write `x y z x y z length`";

/// One pathfinding problem of a `.3dscen` file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The cell at which the path starts.
    pub from: IVec3,
    /// The cell at which the path ends.
    pub to: IVec3,
    /// The length of the shortest path in cells, if the file gives it.
    pub length: Option<f64>,
}

/// Reads a `.3dmap` file: the header `voxel X Y Z`, and then one blocked cell on each line.
///
/// # Errors
/// Fails if the file cannot be read, or a line is malformed.
pub fn load_voxel_map(path: impl AsRef<Path>) -> Result<VoxelMap, Problem> {
    let path = path.as_ref();
    let text = read_text(path)?;
    let file = RecordFile { path, text: &text };
    let mut records = file.records();
    let Some(header) = records.next() else {
        return Err(Problem::new(path, "the file is empty", MAP_HEADER_FIX));
    };
    let size = match header[..] {
        [keyword, x, y, z] if keyword.eq_ignore_ascii_case("voxel") => {
            file.parse_cell([x, y, z])?
        }
        _ => return Err(file.problem_at(header[0], "this is not a voxel map", MAP_HEADER_FIX)),
    };
    let mut map = VoxelMap::new(size)
        .map_err(|invalid| file.problem_at(header[1], invalid.cause(), invalid.fix()))?;
    for record in records {
        let [x, y, z] = record[..] else {
            let cause = format!("a cell is three numbers, and this has {}", record.len());
            return Err(file.problem_at(record[0], cause, "write `x y z`"));
        };
        let is_inside = map.block(file.parse_cell([x, y, z])?);
        if !is_inside {
            let fix = "count from zero, or make the map larger";
            return Err(file.problem_at(record[0], "this cell is outside the map", fix));
        }
    }
    Ok(map)
}

/// Reads a `.3dscen` file for `map`: a version, the map's name, and then two cells and a length on each line.
///
/// # Errors
/// Fails if the file cannot be read, a line is malformed, or a cell is outside the map.
pub fn load_scenarios(path: impl AsRef<Path>, map: &VoxelMap) -> Result<Vec<Scenario>, Problem> {
    let path = path.as_ref();
    let text = read_text(path)?;
    let file = RecordFile { path, text: &text };
    if file.records().next().is_none() {
        return Err(Problem::new(path, "the file is empty", SCENARIO_FIX));
    }
    let mut scenarios = Vec::new();
    for (index, record) in file.records().enumerate() {
        if index < SCENARIO_HEADER_LINES && is_scenario_header(&record) {
            continue;
        }
        scenarios.push(file.parse_scenario(&record, map)?);
    }
    Ok(scenarios)
}

/// Returns whether `record` has two fields, as `version 1` does, or has no numbers, as a map's name does.
fn is_scenario_header(record: &[&str]) -> bool {
    record.len() == 2 || record.iter().all(|field| field.parse::<f64>().is_err())
}

/// A text file with one record on each line, whose fields are separated by whitespace or commas.
struct RecordFile<'a> {
    path: &'a Path,
    text: &'a str,
}

impl<'a> RecordFile<'a> {
    /// Returns the fields of each line that is not blank.
    fn records(&self) -> impl Iterator<Item = Vec<&'a str>> {
        let split_fields = |line: &'a str| -> Vec<&'a str> {
            line.split(|c: char| c.is_whitespace() || c == ',')
                .filter(|field| !field.is_empty())
                .collect()
        };
        let records = self.text.lines().map(split_fields);
        records.filter(|record| !record.is_empty())
    }

    fn problem_at(&self, field: &str, cause: impl Into<String>, fix: &str) -> Problem {
        Problem::new(self.path, cause, fix).at_token(self.text, field)
    }

    fn parse_cell(&self, [x, y, z]: [&str; 3]) -> Result<IVec3, Problem> {
        let parse = |field: &str| match field.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number.abs() < MAX_COORDINATE => {
                Ok(number as i32)
            }
            _ => {
                let cause = format!("`{field:.40}` is not a whole number");
                Err(self.problem_at(field, cause, "count cells from zero"))
            }
        };
        Ok(IVec3::new(parse(x)?, parse(y)?, parse(z)?))
    }

    fn parse_scenario(&self, record: &[&str], map: &VoxelMap) -> Result<Scenario, Problem> {
        let [from_x, from_y, from_z, to_x, to_y, to_z, ref rest @ ..] = *record else {
            let count = record.len();
            let cause = format!("a problem is at least six numbers, and this has {count}");
            return Err(self.problem_at(record[0], cause, SCENARIO_FIX));
        };
        let from = self.parse_cell([from_x, from_y, from_z])?;
        let to = self.parse_cell([to_x, to_y, to_z])?;
        if !map.contains(from) || !map.contains(to) {
            let fix = "check that the two files belong together";
            return Err(self.problem_at(record[0], "this problem goes outside the map", fix));
        }
        let length = rest.first().and_then(|field| field.parse().ok());
        Ok(Scenario { from, to, length })
    }
}
