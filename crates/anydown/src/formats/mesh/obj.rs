//! Reads the vertices and faces of a Wavefront OBJ file.
//!
//! The parser is our own, so that an error can be shown at its line.
//!
//! 1. Strip comments, join lines that end in a backslash, and split each statement into tokens.
//! 2. Collect the `v` and `f` statements. Ignore all others.
//! 3. Check the indices at the end, because a face may name a vertex that comes later.
//! 4. Triangulate each face: as a triangle fan if no triangle of the fan is flipped, or else by ear clipping.

use std::path::Path;

use glam::Vec3;

use super::TextFile;
use crate::formats::{Problem, limits};

/// Parses an OBJ file, and returns three vertices for each triangle.
pub(super) fn read(path: &Path, text: &str) -> Result<Vec<Vec3>, Problem> {
    let mut parser = Parser::new(TextFile { path, text });
    let mut lines = text.lines().map(strip_comment);
    let mut tokens = Vec::new();
    while let Some(mut line) = lines.next() {
        tokens.clear();
        while let Some(continued) = line.strip_suffix('\\') {
            tokens.extend(continued.split_whitespace());
            line = lines.next().unwrap_or_default();
        }
        tokens.extend(line.split_whitespace());
        parser.parse_statement(&tokens)?;
    }
    parser.into_triangle_soup()
}

fn strip_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim_end()
}

struct Parser<'a> {
    file: TextFile<'a>,
    vertices: Vec<Vec3>,
    /// The zero-based vertex indices of all faces, one face after another.
    indices: Vec<u32>,
    /// Face `i` is `indices[face_offsets[i]..face_offsets[i + 1]]`.
    face_offsets: Vec<usize>,
    /// The highest one-based vertex number that a face has named.
    max_vertex_number: u32,
    /// The first token that named `max_vertex_number`.
    max_vertex_token: &'a str,
}

impl<'a> Parser<'a> {
    fn new(file: TextFile<'a>) -> Self {
        Self {
            file,
            vertices: Vec::new(),
            indices: Vec::new(),
            face_offsets: vec![0],
            max_vertex_number: 0,
            max_vertex_token: file.text,
        }
    }

    fn parse_statement(&mut self, tokens: &[&'a str]) -> Result<(), Problem> {
        match *tokens {
            ["v" | "V", x, y, z, ..] => {
                self.vertices.push(self.file.parse_vertex([x, y, z])?);
                Ok(())
            }
            [keyword @ ("v" | "V"), ..] => {
                let cause = "this vertex has fewer than three numbers";
                Err(self.file.problem_at(keyword, cause))
            }
            ["f" | "F", ref corners @ ..] if corners.len() >= 3 => self.parse_face(corners),
            [keyword @ ("f" | "F"), ..] => {
                let cause = "this face has fewer than three corners";
                Err(self.file.problem_at(keyword, cause))
            }
            _ => Ok(()),
        }
    }

    fn parse_face(&mut self, corners: &[&'a str]) -> Result<(), Problem> {
        for &corner in corners {
            let Some(number) = self.vertex_number(corner) else {
                let cause = format!("`{corner:.40}` does not name a vertex");
                return Err(self.file.problem_at(corner, cause));
            };
            if number > self.max_vertex_number {
                self.max_vertex_number = number;
                self.max_vertex_token = corner;
            }
            self.indices.push(number - 1);
        }
        self.face_offsets.push(self.indices.len());

        // A face with n corners makes n − 2 triangles.
        let face_count = self.face_offsets.len() - 1;
        let triangle_count = self.indices.len() - 2 * face_count;
        limits::TRIANGLES.check(self.file.path, triangle_count as u64)
    }

    /// Returns the one-based vertex number of a face's corner, which is written as `v`, `v/vt`, `v//vn` or
    /// `v/vt/vn`. A negative `v` counts back from the latest vertex.
    fn vertex_number(&self, corner: &str) -> Option<u32> {
        let written: i32 = corner.split('/').next()?.parse().ok()?;
        let mut number = i64::from(written);
        if number < 0 {
            number += self.vertices.len() as i64 + 1;
        }
        (number > 0).then_some(number as u32)
    }

    fn into_triangle_soup(self) -> Result<Vec<Vec3>, Problem> {
        if self.max_vertex_number as usize > self.vertices.len() {
            let cause = format!(
                "this face names vertex {}, and there are {}",
                self.max_vertex_number,
                self.vertices.len()
            );
            return Err(self.file.problem_at(self.max_vertex_token, cause));
        }
        let mut soup = Vec::new();
        for &[start, end] in self.face_offsets.array_windows() {
            let polygon: Vec<Vec3> = self.indices[start..end]
                .iter()
                .map(|&index| self.vertices[index as usize])
                .collect();
            triangulate(&polygon, &mut soup);
        }
        Ok(soup)
    }
}

/// Appends the triangles of a planar polygon, which need not be convex, to `soup`.
fn triangulate(polygon: &[Vec3], soup: &mut Vec<Vec3>) {
    let fan = || {
        polygon[1..]
            .array_windows()
            .map(|&[b, c]| [polygon[0], b, c])
    };
    let normal = fan().map(scaled_normal).sum::<Vec3>().normalize_or_zero();
    let is_fan_valid = fan().all(|triangle| scaled_normal(triangle).dot(normal) >= 0.0);
    let is_degenerate = !normal.is_normalized();
    if is_fan_valid || is_degenerate {
        soup.extend(fan().flatten());
    } else {
        clip_ears(polygon, normal, soup);
    }
}

/// Triangulates `polygon` by ear clipping in its own plane, and winds each triangle to face along `normal`.
fn clip_ears(polygon: &[Vec3], normal: Vec3, soup: &mut Vec<Vec3>) {
    let (u_axis, v_axis) = normal.any_orthonormal_pair();
    let projected = polygon.iter().map(|&vertex| {
        let offset = vertex - polygon[0];
        [offset.dot(u_axis), offset.dot(v_axis)].map(f64::from)
    });
    let mut indices = Vec::<u32>::new();
    earcut::Earcut::new().earcut(projected, &[], &mut indices);

    let (triangles, _) = indices.as_chunks::<3>();
    for triangle in triangles {
        let mut vertices = triangle.map(|index| polygon[index as usize]);
        if scaled_normal(vertices).dot(normal) < 0.0 {
            vertices.swap(1, 2);
        }
        soup.extend(vertices);
    }
}

/// Returns the triangle's normal, with a length of twice its area.
fn scaled_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
