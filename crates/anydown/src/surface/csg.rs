//! Surfaces of unions, intersections and subtractions: constructive solid geometry.
//!
//! With sharp joins, the surface is made of the parts' own triangles, each clipped to the other
//! parts. That is exact however thin or large they are.
//!
//! A blend is meshed by dual contouring, whose cells miss thin walls and cannot cover an endless
//! shape. For those, only the zones in which parts blend are contoured, and the rest is clipped.

use glam::Vec3;

use super::clip::{Clipper, Side, clip};
use super::contour::{contour, contour_unless_thin};
use super::{ENDLESS_CONTOUR_REACH, SurfaceMesh, part_boxes, primitive};
use crate::shape::{Combined, Operation, Part, Shape};
use crate::space::{Aabb, Pose};

/// Parts blend within this many times `smooth` of each other.
pub(super) const BLEND_REACH: f32 = 2.0;

/// The surface of `whole`. If it is endless, its triangles are finest in and near `detail_bounds`.
pub(super) fn surface(whole: &Combined, detail_bounds: &Aabb) -> SurfaceMesh {
    if whole.smooth() == 0.0 {
        sharp(whole, detail_bounds)
    } else {
        blended(whole, detail_bounds)
    }
}

/// The surface of `part`, in the frame of the whole that it belongs to.
fn part_surface(part: &Part, detail_bounds: &Aabb) -> SurfaceMesh {
    let detail_bounds = detail_bounds.placed(&part.pose.inverse());
    let surface = match &part.shape {
        shape if shape.bounds().is_finite() => super::of(shape, 0.0),
        Shape::Plane => primitive::plane_around(&detail_bounds),
        Shape::Combined(inner) => surface(inner, &detail_bounds),
        shape => contour(
            &|point| shape.measure(point),
            detail_bounds.grown(ENDLESS_CONTOUR_REACH),
            &[],
        ),
    };
    surface.placed(&part.pose)
}

/// The surface that `whole` would have with no blend.
fn sharp(whole: &Combined, detail_bounds: &Aabb) -> SurfaceMesh {
    let is_cutter = |index: usize| whole.operation() == Operation::Subtract && index > 0;
    let is_union = whole.operation() == Operation::Union;
    let surfaces = Vec::from_iter(
        whole
            .parts()
            .iter()
            .map(|part| part_surface(part, detail_bounds)),
    );
    let mut clippers = Vec::new();
    for (index, (part, surface)) in whole.parts().iter().zip(&surfaces).enumerate() {
        let keep = if is_union || is_cutter(index) {
            Side::Outside
        } else {
            Side::Inside
        };
        clippers.push(Clipper::new(part, surface, keep));
    }

    // A face of a union needs air in front of it. Any other face needs material behind it.
    let tested = if is_union {
        Side::Outside
    } else {
        Side::Inside
    };
    let mut mesh = SurfaceMesh::default();
    for (index, surface) in surfaces.into_iter().enumerate() {
        let bounds = whole.parts()[index].bounds();
        let others = clippers[..index].iter().chain(&clippers[index + 1..]);
        let others = Vec::from_iter(others.filter(|clipper| clipper.affects(&bounds)));
        let surface = if is_cutter(index) {
            surface.inside_out()
        } else {
            surface
        };
        clip(&surface, &others, tested, &mut mesh);
    }
    mesh
}

fn blended(whole: &Combined, detail_bounds: &Aabb) -> SurfaceMesh {
    let distance = |point: Vec3| whole.estimate(point);
    let details = part_boxes(whole);
    if whole.bounds().is_finite()
        && let Some(mesh) = contour_unless_thin(&distance, whole.bounds(), &details)
    {
        return mesh;
    }

    let zones = blend_zones(whole, detail_bounds);
    let boxes = Vec::from_iter(
        zones
            .iter()
            .map(|zone| Part::new(Shape::cuboid(zone.size()), Pose::at(zone.center()))),
    );
    let mut mesh = SurfaceMesh::default();
    let mut outside_zones = Vec::new();
    for (zone, part) in zones.iter().zip(&boxes) {
        let walls = part_surface(part, detail_bounds);
        let inside_zone = Clipper::new(part, &walls, Side::Inside);
        clip(
            &contour(&distance, *zone, &details),
            &[&inside_zone],
            Side::Inside,
            &mut mesh,
        );
        outside_zones.push(Clipper::new(part, &walls, Side::Outside));
    }
    clip(
        &sharp(whole, detail_bounds),
        &Vec::from_iter(&outside_zones),
        Side::Inside,
        &mut mesh,
    );
    mesh
}

/// Boxes that do not overlap, and hold every place where parts blend. A blend between endless
/// parts is followed for [`ENDLESS_CONTOUR_REACH`] beyond `detail_bounds`.
fn blend_zones(whole: &Combined, detail_bounds: &Aabb) -> Vec<Aabb> {
    let reach = |part: &Part| part.bounds().grown(whole.smooth() * BLEND_REACH);
    let mut zones: Vec<Aabb> = Vec::new();
    let mut earlier_parts = reach(&whole.parts()[0]);
    for part in whole.parts()[1..].iter().map(reach) {
        if part.overlaps(&earlier_parts) {
            let shared = part.meet(&earlier_parts);
            let mut zone = if shared.is_finite() {
                shared
            } else {
                detail_bounds.grown(ENDLESS_CONTOUR_REACH)
            };
            while let Some(overlapping) = zones.iter().position(|other| other.overlaps(&zone)) {
                zone = zone.join(&zones.remove(overlapping));
            }
            zones.push(zone);
        }
        match whole.operation() {
            Operation::Union => earlier_parts = earlier_parts.join(&part),
            Operation::Intersect => earlier_parts = earlier_parts.meet(&part),
            Operation::Subtract => {}
        }
    }
    zones
}
