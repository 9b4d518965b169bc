//! The Moving AI Lab's `.3dmap` and `.3dscen` files.

use std::path::Path;

use glam::IVec3;

use super::Problem;
use super::files::read_text;
use crate::nav::VoxelMap;

/// One problem of a `.3dscen` file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The first cell.
    pub from: IVec3,
    /// The last.
    pub to: IVec3,
    /// The length of the shortest path, if the file gives it.
    pub length: Option<f64>,
}

struct Lines<'a> {
    path: &'a Path,
    text: &'a str,
}

impl<'a> Lines<'a> {
    /// The words of each line that has any.
    fn rows(&self) -> impl Iterator<Item = Vec<&'a str>> {
        let words = |line: &'a str| {
            line.split(|c: char| c.is_whitespace() || c == ',')
                .filter(|word| !word.is_empty())
                .collect()
        };
        self.text
            .lines()
            .map(words)
            .filter(|row: &Vec<&str>| !row.is_empty())
    }

    fn at(&self, word: &str, cause: impl Into<String>, fix: &str) -> Problem {
        Problem::new(self.path, cause, fix)
            .at(self.text, word.as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn cell(&self, words: &[&str]) -> Result<IVec3, Problem> {
        let whole = |word: &str| {
            let number = word
                .parse::<f64>()
                .ok()
                .filter(|number| number.fract() == 0.0 && number.abs() < 1e9);
            number.map(|number| number as i32).ok_or_else(|| {
                self.at(
                    word,
                    format!("`{word:.40}` is not a whole number"),
                    "count cells from zero",
                )
            })
        };
        Ok(IVec3::new(
            whole(words[0])?,
            whole(words[1])?,
            whole(words[2])?,
        ))
    }
}

/// Reads a `.3dmap`: `voxel X Y Z`, and then one blocked cell a line.
///
/// # Errors
/// If the file cannot be read, or a line is not as it should be.
pub fn load_voxel_map(path: impl AsRef<Path>) -> Result<VoxelMap, Problem> {
    let (path, text) = (path.as_ref(), read_text(path.as_ref())?);
    let (lines, begin) = (Lines { path, text: &text }, "begin it with `voxel X Y Z`");
    let mut rows = lines.rows();
    let head = rows
        .next()
        .ok_or_else(|| Problem::new(path, "the file is empty", begin))?;
    if head.len() != 4 || !head[0].eq_ignore_ascii_case("voxel") {
        return Err(lines.at(head[0], "this is not a voxel map", begin));
    }
    let mut map = VoxelMap::new(lines.cell(&head[1..])?)
        .map_err(|invalid| lines.at(head[1], invalid.cause(), invalid.fix()))?;
    for row in rows {
        if row.len() != 3 {
            return Err(lines.at(
                row[0],
                format!("a cell is three numbers, and this has {}", row.len()),
                "write `x y z`",
            ));
        } else if !map.block(lines.cell(&row)?) {
            return Err(lines.at(
                row[0],
                "this cell is outside the map",
                "count from zero, or make the map larger",
            ));
        }
    }
    Ok(map)
}

/// Reads a `.3dscen` for `map`: a version, the map's name, and then two cells and a length a line.
///
/// # Errors
/// If the file cannot be read, a line is not as it should be, or a cell is outside the map.
pub fn load_scenarios(path: impl AsRef<Path>, map: &VoxelMap) -> Result<Vec<Scenario>, Problem> {
    let (path, text) = (path.as_ref(), read_text(path.as_ref())?);
    let (lines, form) = (Lines { path, text: &text }, "write `x y z x y z length`");
    if lines.rows().next().is_none() {
        return Err(Problem::new(path, "the file is empty", form));
    }
    let is_heading = |index: usize, row: &[&str]| {
        index < 2
            && row
                .iter()
                .all(|word| word.parse::<f64>().is_err() || row.len() == 2)
    };
    let scenario = |row: Vec<&str>| {
        if row.len() < 6 {
            return Err(lines.at(
                row[0],
                format!(
                    "a problem is at least six numbers, and this has {}",
                    row.len()
                ),
                form,
            ));
        }
        let (from, to) = (lines.cell(&row)?, lines.cell(&row[3..])?);
        if !map.contains(from) || !map.contains(to) {
            return Err(lines.at(
                row[0],
                "this problem goes outside the map",
                "check that the two files belong together",
            ));
        }
        Ok(Scenario {
            from,
            to,
            length: row.get(6).and_then(|word| word.parse().ok()),
        })
    };
    lines
        .rows()
        .enumerate()
        .filter(|(index, row)| !is_heading(*index, row))
        .map(|(_, row)| scenario(row))
        .collect()
}
