//! A mesh's quick searches, against trying every triangle.

use std::sync::Arc;

use anydown::Shape;
use anydown::glam::{DVec3, Vec3};
use anydown::shape::Mesh;

use crate::support::{in_cube, outside_data, random, sheet};

/// The distance to the nearest triangle, and how many times they all wrap round `point`.
fn every_triangle(mesh: &Mesh, point: Vec3) -> (f64, f64) {
    let one = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|corner| (mesh.vertices()[corner as usize] - point).as_dvec3());
        let normal = (b - a).cross(c - a).normalize();
        let sides = [(a, b), (b, c), (c, a)];
        let to_side = |(from, to): (DVec3, DVec3)| {
            from.lerp(
                to,
                (from.dot(from - to) / from.distance_squared(to)).clamp(0.0, 1.0),
            )
            .length()
        };
        let is_over = sides
            .iter()
            .all(|(from, to)| from.cross(*to).dot(normal) >= 0.0);
        let distance = if is_over {
            a.dot(normal).abs()
        } else {
            sides.map(to_side).into_iter().fold(f64::MAX, f64::min)
        };
        let [a, b, c] = [a, b, c].map(DVec3::normalize);
        (
            distance,
            a.dot(b.cross(c))
                .atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
                / std::f64::consts::TAU,
        )
    };
    mesh.triangles()
        .iter()
        .map(one)
        .fold((f64::MAX, 0.0), |(least, sum), (distance, wrap)| {
            (least.min(distance), sum + wrap)
        })
}

fn assert_measures(shape: &Shape, points: u32) {
    let bounds = shape.bounds();
    let mut inside = 0;
    let Shape::Mesh(mesh) = shape else {
        panic!("{shape:?} is no mesh")
    };
    for index in 0..points {
        let spread = bounds.spread(index);
        let corner = mesh.vertices()[index as usize * 37 % mesh.vertices().len()];
        let point = match index % 10 {
            0 => bounds.center().lerp(spread, 8.0),
            1..4 => corner.move_towards(spread, bounds.size().length() * 0.003),
            _ => spread,
        };
        let found = shape.distance(point).distance;
        let (distance, wraps) = every_triangle(mesh, point);
        assert!(
            (f64::from(found.abs()) - distance).abs() < 1e-5 * f64::from(bounds.size().length()),
            "{point}: {found} and {distance}"
        );
        assert!(
            (0.68..0.82).contains(&wraps.abs()) || (found < 0.0) == (wraps.abs() > 0.75),
            "{point}: {found} in {wraps}"
        );
        inside += u32::from(found < 0.0);
    }
    assert!(inside > points / 10);
}

#[test]
fn a_lumpy_ball_with_a_hole_has_the_distance_and_side_that_all_its_triangles_give() {
    let lumpy = sheet(30, 40, |u, v| {
        let from_pole = 0.25 + u * (std::f32::consts::PI - 0.25);
        let round = v.fract() * std::f32::consts::TAU;
        let ring = if u == 1.0 { 0.0 } else { from_pole.sin() };
        Vec3::new(ring * round.cos(), from_pole.cos(), ring * round.sin())
            * (0.6 + 0.2 * ring * (round * 5.0).sin() * (from_pole * 4.0).cos())
    });
    assert_measures(&lumpy.into(), 2500);
}

#[test]
fn needles_and_slivers_are_as_far_away_as_their_nearest_points() {
    let mut random = random(1);
    let sliver = |index: i32| {
        let [a, b, off] = [(); 3].map(|()| in_cube(&mut random, 1.0));
        [
            a,
            b,
            a.lerp(b, [0.0, 0.4, 1.0][index as usize % 3]) + off * 0.1_f32.powi(index % 5),
        ]
    };
    let mesh = Arc::new(
        Mesh::new(
            (0..75).flat_map(sliver),
            (0..75).map(|face| [0, 1, 2].map(|i| face * 3 + i)),
        )
        .unwrap(),
    );
    for point in (0..2000).map(|_| in_cube(&mut random, 1.5)) {
        let found = Shape::Mesh(mesh.clone()).distance(point);
        let (distance, _) = every_triangle(&mesh, point);
        assert!(
            (f64::from(found.distance.abs()) - distance).abs() < 2e-4,
            "{point}: {found:?} and {distance}"
        );
    }
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn a_scanned_bust_has_the_distance_and_side_that_all_its_triangles_give() {
    let path = outside_data("meshes/demosthenes-low-res.obj");
    let Shape::Mesh(bust) = anydown::formats::load(path)
        .unwrap()
        .scene
        .sources
        .remove(0)
        .shape
    else {
        panic!("it is a mesh")
    };
    // At this size none of its holes is a way in.
    let scale = Shape::Mesh(bust.clone())
        .bounds()
        .size()
        .max_element()
        .recip();
    assert_measures(
        &Mesh::new(
            bust.vertices().iter().map(|&vertex| vertex * scale),
            bust.triangles().iter().copied(),
        )
        .unwrap()
        .into(),
        400,
    );
}
