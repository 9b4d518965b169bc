//! The vertices and faces of an OBJ file. It is read here so that a fault can be shown at its line.

use std::path::Path;

use glam::Vec3;

use super::model::EXPORT_AGAIN;
use super::{Problem, limits};

/// Adds the triangles of a flat polygon, which need not be convex.
fn triangulate(polygon: &[Vec3], corners: &mut Vec<Vec3>) {
    let fan = || {
        polygon[1..]
            .array_windows()
            .map(|&[b, c]| [polygon[0], b, c])
    };
    let turn = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let normal = fan().map(turn).sum::<Vec3>().normalize_or_zero();
    if fan().all(|triangle| turn(triangle).dot(normal) >= 0.0) || !normal.is_normalized() {
        return corners.extend(fan().flatten());
    }
    let ((u, v), mut ears) = (normal.any_orthonormal_pair(), Vec::<u32>::new());
    earcut::Earcut::new().earcut(
        polygon
            .iter()
            .map(|&corner| [u, v].map(|axis| f64::from((corner - polygon[0]).dot(axis)))),
        &[],
        &mut ears,
    );
    for [a, b, c] in ears
        .as_chunks()
        .0
        .iter()
        .map(|ear| ear.map(|corner| polygon[corner as usize]))
    {
        corners.extend(if turn([a, b, c]).dot(normal) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        });
    }
}

/// Three corners for each triangle.
pub(super) fn read(path: &Path, text: &str) -> Result<Vec<Vec3>, Problem> {
    let at = |word: &str, cause: String| {
        Problem::new(path, cause, EXPORT_AGAIN)
            .at(text, word.as_ptr().addr() - text.as_ptr().addr())
    };
    // Each face ends at a place in `indices`. The highest index is kept with its word.
    let (mut vertices, mut indices, mut ends, mut highest) =
        (Vec::new(), Vec::new(), vec![0], (0, text));
    let (mut lines, mut words) = (
        text.lines()
            .map(|line| line.split('#').next().unwrap_or_default().trim_end()),
        Vec::new(),
    );
    while let Some(mut line) = lines.next() {
        words.clear();
        while let Some(start) = line.strip_suffix('\\') {
            words.extend(start.split_whitespace());
            line = lines.next().unwrap_or_default();
        }
        words.extend(line.split_whitespace());
        match words[..] {
            ["v" | "V", x, y, z, ..] => {
                let number = |word: &str| {
                    word.parse()
                        .ok()
                        .filter(|number: &f32| number.is_finite())
                        .ok_or_else(|| at(word, format!("`{word:.40}` is not a finite number")))
                };
                vertices.push(Vec3::new(number(x)?, number(y)?, number(z)?));
            }
            [v @ ("v" | "V"), ..] => {
                return Err(at(v, "this vertex has fewer than three numbers".to_owned()));
            }
            ["f" | "F", ref corners @ ..] if corners.len() >= 3 => {
                for corner in corners {
                    let given = corner
                        .split('/')
                        .next()
                        .and_then(|index| index.parse::<i32>().ok())
                        .map(i64::from);
                    let index = given
                        .map(|index| {
                            if index < 0 {
                                vertices.len() as i64 + 1 + index
                            } else {
                                index
                            }
                        })
                        .filter(|&index| index > 0);
                    let index = index.ok_or_else(|| {
                        at(corner, format!("`{corner:.40}` does not name a vertex"))
                    })? as u32;
                    highest = if index > highest.0 {
                        (index, corner)
                    } else {
                        highest
                    };
                    indices.push(index - 1);
                }
                limits::TRIANGLES.check(path, (indices.len() - ends.len() * 2) as u64)?;
                ends.push(indices.len());
            }
            [f @ ("f" | "F"), ..] => {
                return Err(at(f, "this face has fewer than three corners".to_owned()));
            }
            _ => {}
        }
    }
    if highest.0 as usize > vertices.len() {
        return Err(at(
            highest.1,
            format!(
                "this face names vertex {}, and there are {}",
                highest.0,
                vertices.len()
            ),
        ));
    }
    let mut corners = Vec::new();
    for &[start, end] in ends.array_windows() {
        triangulate(
            &Vec::from_iter(
                indices[start..end]
                    .iter()
                    .map(|&index| vertices[index as usize]),
            ),
            &mut corners,
        );
    }
    Ok(corners)
}
