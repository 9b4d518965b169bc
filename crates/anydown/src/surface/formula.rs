//! Surfaces of the shapes that have a formula.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use glam::{Vec2, Vec3};

use super::{SurfaceMesh, chords, round_circle, unit};
use crate::shape::Shape;
use crate::space::Aabb;

/// A plane is drawn this many metres each way from its origin.
const PLANE_REACH: f32 = 4000.0;

/// A plane that is part of a cut or a blend is meshed for at least this many metres each way.
/// Farther out, an `f32` position rounds by over a centimetre.
const CUT_PLANE_REACH: f32 = 200_000.0;
/// The least half-width in metres of the middle square of such a plane.
const CUT_PLANE_CORE: f32 = 16.0;

/// Points of a profile as (distance from the axis, y), each with its normal.
type Profile = Vec<(Vec2, Vec2)>;

pub(super) fn of(shape: &Shape, offset: f32) -> Option<SurfaceMesh> {
    let drum = |bottom: f32, top: f32, half: f32, rounding: f32| {
        lathe(&rounded_outline(
            Vec2::new(bottom, -half),
            Vec2::new(top, half),
            rounding + offset,
        ))
    };
    Some(match *shape {
        Shape::Sphere { radius } => drum(0.0, 0.0, 0.0, radius),
        Shape::Capsule { radius, height } => drum(0.0, 0.0, height * 0.5 - radius, radius),
        Shape::Cylinder {
            radius,
            height,
            rounding,
        } => drum(
            radius - rounding,
            radius - rounding,
            height * 0.5 - rounding,
            rounding,
        ),
        Shape::Cone {
            radius,
            top_radius,
            height,
        } => drum(radius, top_radius, height * 0.5, 0.0),
        Shape::Torus {
            major_radius,
            minor_radius,
        } => lathe(&arc(
            Vec2::new(major_radius, 0.0),
            minor_radius + offset,
            -PI,
            PI,
        )),
        Shape::Box { size, rounding } => rounded_box(size * 0.5 - rounding, rounding + offset),
        Shape::Ellipsoid { radii } => {
            let mut mesh = lathe(&arc(
                Vec2::ZERO,
                radii.max_element() + offset,
                -FRAC_PI_2,
                FRAC_PI_2,
            ));
            for (position, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
                let on_surface = *normal * radii;
                *normal = (*normal / radii).normalize();
                *position = on_surface + *normal * offset;
            }
            mesh
        }
        Shape::Plane => {
            // Cells grow outward, so that those near the origin are small enough to shade well.
            let place = |i: usize| [-1.0, -0.1, -0.01, 0.01, 0.1, 1.0][i] * PLANE_REACH;
            let mut mesh = SurfaceMesh::default();
            mesh.add_sheet(6, 6, |row, column| {
                (Vec3::new(place(row), offset, place(column)), Vec3::Y)
            });
            mesh
        }
        _ => return None,
    })
}

/// A plane as a square that covers `focus`, and square rings round it that each double the width.
/// No triangle is much larger than its distance from `focus`, so its corners round no worse than a position on it.
pub(super) fn plane_around(focus: &Aabb) -> SurfaceMesh {
    const CORNERS: [Vec3; 4] = [
        Vec3::new(1.0, 0.0, 1.0),
        Vec3::new(1.0, 0.0, -1.0),
        Vec3::new(-1.0, 0.0, -1.0),
        Vec3::new(-1.0, 0.0, 1.0),
    ];
    let center = focus.center().with_y(0.0);
    let mut half_width = focus.size().max_element().max(CUT_PLANE_CORE);
    let mut mesh = SurfaceMesh::default();
    let mut inner = CORNERS.map(|corner| mesh.add_vertex(center + corner * half_width, Vec3::Y));
    mesh.triangles.extend([[0, 1, 2], [0, 2, 3]]);
    while half_width < CUT_PLANE_REACH {
        half_width *= 2.0;
        let outer = CORNERS.map(|corner| mesh.add_vertex(center + corner * half_width, Vec3::Y));
        for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            mesh.triangles.push([inner[this], outer[this], outer[next]]);
            mesh.triangles.push([inner[this], outer[next], inner[next]]);
        }
        inner = outer;
    }
    mesh
}

fn arc(center: Vec2, radius: f32, from: f32, to: f32) -> Profile {
    let steps = if radius > 0.0 {
        chords(radius, to - from)
    } else {
        1
    };
    let normals = (0..=steps).map(|step| unit(from + (to - from) * step as f32 / steps as f32));
    normals
        .map(|normal| (center + normal * radius, normal))
        .collect()
}

/// From the axis out to `foot`, up to `top` and back to the axis, grown by `rounding`.
fn rounded_outline(foot: Vec2, top: Vec2, rounding: f32) -> Profile {
    let flank = libm::atan2f(foot.x - top.x, top.y - foot.y);
    let mut profile = vec![(Vec2::new(0.0, foot.y - rounding), Vec2::NEG_Y)];
    profile.extend(arc(foot, rounding, -FRAC_PI_2, flank));
    profile.extend(arc(top, rounding, flank, FRAC_PI_2));
    profile.push((Vec2::new(0.0, top.y + rounding), Vec2::Y));
    profile
}

fn lathe(profile: &Profile) -> SurfaceMesh {
    let widest = profile
        .iter()
        .fold(0.0_f32, |most, (point, _)| most.max(point.x));
    let steps = chords(widest, TAU).next_multiple_of(4);
    let mut mesh = SurfaceMesh::default();
    mesh.add_sheet(profile.len(), steps + 1, |row, column| {
        let (out, (point, normal)) = (round_circle(column, steps), profile[row]);
        let spin = |flat: Vec2| Vec3::new(out.x * flat.x, flat.y, out.y * flat.x);
        // The cosine of a right angle is not quite zero, and would leave a pinhole at each pole.
        let on_axis = point.x < widest * 1e-6;
        (
            spin(if on_axis { point.with_x(0.0) } else { point }),
            spin(normal),
        )
    });
    mesh
}

/// Each face is a sheet whose border bends through 45° to meet its neighbours.
fn rounded_box(core: Vec3, rounding: f32) -> SurfaceMesh {
    let steps = if rounding > 0.0 {
        chords(rounding * 1.5, FRAC_PI_4)
    } else {
        0
    };
    let slope = |step: usize| libm::tanf(FRAC_PI_4 * step as f32 / steps.max(1) as f32);
    let low = (0..=steps).rev().map(|step| (-1.0, -slope(step)));
    let stops: Vec<(f32, f32)> = low
        .chain((0..=steps).map(|step| (1.0, slope(step))))
        .collect();
    let mut mesh = SurfaceMesh::default();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        mesh.add_sheet(stops.len(), stops.len(), |row, column| {
            let ((u_side, u_slope), (v_side, v_slope)) = (stops[row], stops[column]);
            let normal = (out * side + u * u_slope + v * v_slope).normalize();
            (
                (out * side + u * u_side + v * v_side) * core + normal * rounding,
                normal,
            )
        });
    }
    mesh
}
