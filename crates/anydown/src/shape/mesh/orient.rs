//! Makes a mesh's faces agree on which side is out, and sorts its parts into sealed and open.

use std::collections::BTreeMap;

use glam::Vec3;

use super::sides::Sides;
use super::winding::Winding;
use super::{Interior, Mesh};
use crate::shape::triangle::{Triangle, area_vector, centroid};
use crate::space::Aabb;

/// Nobody passes through a hole narrower than this, in metres.
const PASSABLE: f32 = 0.5;
/// Nobody stands inside a part narrower than this, in metres.
const ROOMY: f32 = 2.0;

/// Faces that are joined by their edges.
struct Piece {
    faces: Vec<usize>,
    open: bool,
    inside_out: bool,
}

struct Orienter<'a> {
    mesh: &'a Mesh,
    /// For each side of each face: the one face beyond it, and whether it is wound the other way.
    beyond: Neighbours,
    flipped: Vec<bool>,
}

pub(super) fn orient(mesh: &Mesh) -> Interior {
    let (beyond, repeats) = neighbours(&mesh.triangles);
    let mut work = Orienter {
        mesh,
        beyond,
        flipped: vec![false; mesh.faces.len()],
    };
    let mut seen = repeats;
    let mut pieces = Vec::new();
    for start in 0..seen.len() {
        if !seen[start] {
            pieces.push(work.gather(start, &mut seen));
        }
    }
    // A piece that faces inward is a cavity if the others enclose it, and otherwise a mistake.
    if pieces.iter().any(|piece| piece.inside_out) {
        let solid = work.winding(pieces.iter().filter(|piece| !piece.inside_out));
        for piece in pieces.iter().filter(|piece| piece.inside_out) {
            let mut samples = piece.faces.iter().step_by(piece.faces.len().div_ceil(16));
            if !samples.all(|&face| solid.at(centroid(&mesh.faces[face].corners)) > 0.5) {
                work.flip(&piece.faces);
            }
        }
    }
    let sides = pieces
        .iter()
        .flat_map(|piece| &piece.faces)
        .flat_map(|&face| [(face, 0), (face, 1), (face, 2)]);
    // Faces that could not be made to agree, as on a Möbius strip, meet at a rim too.
    let is_rim = |&(face, side): &(usize, usize)| {
        work.beyond[face][side]
            .is_none_or(|(other, disagrees)| work.flipped[other] ^ work.flipped[face] != disagrees)
    };
    let rim = sides
        .filter(is_rim)
        .map(|(face, side)| [side, (side + 1) % 3].map(|end| mesh.faces[face].corners[end]));
    Interior {
        sides: Sides::new(mesh.bounds(), mesh.faces.len(), rim.collect()),
        sealed: work.winding(pieces.iter().filter(|piece| !piece.open)),
        open: work.winding(pieces.iter().filter(|piece| piece.open)),
        flipped: work.flipped,
    }
}

type Neighbours = Vec<[Option<(usize, bool)>; 3]>;

/// Also marks faces that repeat another, as in a mesh exported with both sides.
fn neighbours(triangles: &[[u32; 3]]) -> (Neighbours, Vec<bool>) {
    let mut by_corners: Vec<([u32; 3], usize)> = triangles.iter().copied().zip(0..).collect();
    by_corners
        .iter_mut()
        .for_each(|(corners, _)| corners.sort_unstable());
    by_corners.sort_unstable();
    let mut repeats = vec![false; triangles.len()];
    for pair in by_corners.windows(2) {
        repeats[pair[1].1] = pair[0].0 == pair[1].0;
    }
    let mut sides = Vec::with_capacity(triangles.len() * 3);
    for (face, corners) in triangles
        .iter()
        .enumerate()
        .filter(|(face, _)| !repeats[*face])
    {
        for side in 0..3 {
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            sides.push(((from.min(to), from.max(to)), face, side, from < to));
        }
    }
    sides.sort_unstable();
    let mut beyond = vec![[None; 3]; triangles.len()];
    for shared in sides.chunk_by(|a, b| a.0 == b.0) {
        if let &[(_, a, a_side, a_rises), (_, b, b_side, b_rises)] = shared {
            beyond[a][a_side] = Some((b, a_rises == b_rises));
            beyond[b][b_side] = Some((a, a_rises == b_rises));
        }
    }
    (beyond, repeats)
}

impl Orienter<'_> {
    fn corners(&self, face: usize) -> Triangle {
        let [a, b, c] = self.mesh.faces[face].corners;
        if self.flipped[face] {
            [a, c, b]
        } else {
            [a, b, c]
        }
    }

    fn flip(&mut self, faces: &[usize]) {
        faces.iter().for_each(|&face| self.flipped[face] ^= true);
    }

    fn winding<'p>(&self, pieces: impl Iterator<Item = &'p Piece>) -> Winding {
        Winding::new(
            pieces
                .flat_map(|piece| &piece.faces)
                .map(|&face| self.corners(face))
                .collect(),
        )
    }

    /// Collects the piece that holds `start`, wound the way that most of its area was given.
    fn gather(&mut self, start: usize, seen: &mut [bool]) -> Piece {
        let (mut faces, mut next) = (vec![start], 0);
        seen[start] = true;
        while let Some(&face) = faces.get(next) {
            next += 1;
            for (other, disagrees) in self.beyond[face].into_iter().flatten() {
                if !std::mem::replace(&mut seen[other], true) {
                    self.flipped[other] = self.flipped[face] ^ disagrees;
                    faces.push(other);
                }
            }
        }
        let area = |face: usize| area_vector(&self.mesh.faces[face].corners).length();
        let vote: f32 = faces
            .iter()
            .map(|&f| if self.flipped[f] { -area(f) } else { area(f) })
            .sum();
        if vote < 0.0 {
            self.flip(&faces);
        }
        let bounds = Aabb::around(faces.iter().flat_map(|&face| self.corners(face)));
        let volume: f32 = faces
            .iter()
            .map(|&face| self.corners(face))
            .map(|corners| (corners[0] - bounds.center()).dot(area_vector(&corners)) / 6.0)
            .sum();
        let size = bounds.size();
        let middle_side = size.element_sum() - size.min_element() - size.max_element();
        Piece {
            open: middle_side > ROOMY && self.widest_hole(&faces) > PASSABLE,
            inside_out: volume < -1e-5 * middle_side * middle_side * size.max_element(),
            faces,
        }
    }

    /// Four times a rim's area over its length, which is a round hole's diameter.
    fn widest_hole(&self, faces: &[usize]) -> f32 {
        let mut rim: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for &face in faces {
            let corners = self.mesh.triangles[face];
            for side in (0..3).filter(|&side| self.beyond[face][side].is_none()) {
                let (a, b) = (corners[side], corners[(side + 1) % 3]);
                let (from, to) = if self.flipped[face] { (b, a) } else { (a, b) };
                rim.entry(from).or_default().push(to);
            }
        }
        let mut widest = 0.0_f32;
        while let Some((&first, _)) = rim.first_key_value() {
            let place = |vertex: u32| {
                self.mesh.vertices[vertex as usize] - self.mesh.vertices[first as usize]
            };
            let (mut twice_area, mut length, mut pending) = (Vec3::ZERO, 0.0, vec![first]);
            while let Some(from) = pending.pop() {
                for to in rim.remove(&from).unwrap_or_default() {
                    twice_area += place(from).cross(place(to));
                    length += place(from).distance(place(to));
                    pending.push(to);
                }
            }
            widest = widest.max(2.0 * twice_area.length() / length);
        }
        widest
    }
}
