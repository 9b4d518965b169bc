//! What is drawn and what is collided with are within 2 cm of each other.

use anydown::collision::{Capsule, Collision, Ray, World};
use anydown::glam::Vec3;
use anydown::shape::{Combined, Mesh, Operation, Part, Path, PathStyle};
use anydown::{Pose, Shape, Solid};

use crate::model::any_shape;
use crate::support::{in_cube, random};

fn gap(world: &World, point: Vec3) -> f32 {
    let mut least = f32::INFINITY;
    let probe = Capsule {
        a: point,
        b: point,
        radius: 0.05,
    };
    world.contacts(&probe, 0.1, 0.0, &mut |hit| {
        least = least.min((hit.distance + 0.05).abs())
    });
    least
}

fn assert_agree(solid: &Solid, name: &str) {
    let world = World::new(std::slice::from_ref(solid)).unwrap();
    let surfaces = solid.surface();
    let drawn = surfaces.iter().map(|surface| {
        Solid::new(Mesh::new(surface.positions.clone(), surface.triangles.clone()).unwrap())
    });
    let drawn = World::new(&drawn.collect::<Vec<_>>()).unwrap();
    let mut random = random(7);
    let size = solid.shape.bounds().size().length();
    let mut met = 0;
    for _ in 0..400 {
        let from = if solid.shell.is_some() {
            in_cube(&mut random, size * 0.3)
        } else {
            in_cube(&mut random, 1.0).normalize() * size
        };
        let ray = Ray::new(from, in_cube(&mut random, size * 0.2) - from, size * 2.0);
        for (this, other) in [(&world, &drawn), (&drawn, &world)] {
            if let Some(hit) = this.cast(&ray, 0.0).filter(|hit| hit.distance > 0.0) {
                assert!(
                    gap(other, hit.point) <= 0.02,
                    "{name}: {} m apart at {}",
                    gap(other, hit.point),
                    hit.point
                );
                met += 1;
            }
        }
    }
    assert!(met > 20, "{name} was met by only {met} rays");
}

#[test]
fn every_kind_of_shape_is_drawn_where_it_collides() {
    let mut random = random(9);
    for number in 0..30 {
        assert_agree(
            &Solid::new(any_shape(&mut random)),
            &format!("shape {number}"),
        );
    }
    assert_agree(&Solid::new(Shape::sphere(500.0)), "a large sphere");
}

#[test]
fn shells_are_drawn_where_they_collide() {
    let pipe = Path::new(
        [[0.0, 0.0, -9.0], [3.0, 1.0, 0.0], [0.0, 0.0, 9.0]],
        3.0,
        PathStyle::default().smooth().open_ends(),
    )
    .unwrap();
    let shapes = [
        Shape::sphere(12.0),
        Shape::cuboid([8.0, 6.0, 9.0]),
        Shape::torus(9.0, 4.0),
        pipe.into(),
    ];
    for (number, shape) in shapes.into_iter().enumerate() {
        assert_agree(&Solid::new(shape).shell(0.5), &format!("shell {number}"));
    }
}

#[test]
fn the_mesh_of_a_blend_or_a_cut_follows_its_formula() {
    let parts = || {
        [
            Part::new(Shape::cuboid([10.0, 6.0, 8.0]), Pose::IDENTITY),
            Part::new(Shape::sphere(4.0), Pose::at([3.0, 3.0, 1.0])),
        ]
    };
    for (operation, smooth) in [
        (Operation::Union, 2.0),
        (Operation::Subtract, 0.0),
        (Operation::Subtract, 1.0),
        (Operation::Intersect, 0.0),
    ] {
        let shape = Shape::from(Combined::new(operation, parts(), smooth).unwrap());
        let surface = Solid::new(shape.clone()).surface().remove(0);
        for triangle in &surface.triangles {
            let middle = triangle
                .iter()
                .map(|&corner| surface.positions[corner as usize])
                .sum::<Vec3>()
                / 3.0;
            // These triangles are both drawn and collided with. Only gravity uses the formula.
            assert!(
                shape.distance(middle).distance.abs() < 0.02,
                "{operation:?} by {smooth}: {:?} at {middle}",
                shape.distance(middle)
            );
        }
    }
}
