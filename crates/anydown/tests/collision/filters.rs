use anydown::collision::{Collision, Filter, Ray, SurfaceId, Sweep, World};
use anydown::glam::Vec3;
use anydown::shape::{Combined, Operation, Part};
use anydown::space::Aabb;
use anydown::{Groups, Material, Pose, Scene, Shape, Solid};

use crate::support::{assert_about, assert_near, moved, world_turns};
use crate::{RADIUS, capsule, contacts, thin_wall};

#[test]
fn rays_and_sweeps_find_what_is_behind_an_ignored_solid() {
    for turn in world_turns() {
        let mut scene = Scene::default();
        let fence = scene.define_group("fence").unwrap();
        let glass = scene.define_group("glass").unwrap();
        for (x, groups) in [(2.0, fence), (4.0, fence.union(glass)), (6.0, Groups::NONE)] {
            scene = scene.solid(thin_wall().groups(groups).placed(Pose::at([x, 0.0, 0.0])));
        }
        assert_eq!(scene.find_groups(["glass"]), Ok(glass));
        let world = World::new(&moved(scene, Pose::new(Vec3::ZERO, turn)).solids).unwrap();

        let ray = Ray::new(Vec3::ZERO, turn * Vec3::X, 10.0);
        let start = capsule(Vec3::ZERO, turn * Vec3::Y);
        let sweep = Sweep::new(start, turn * Vec3::X * 10.0, 0.0..0.0);
        let first = SurfaceId(0);
        for (filter, face) in [
            (Filter::ignoring(glass), 1.975),
            (Filter::default().skipping(first), 3.975),
            (Filter::ignoring(glass).skipping(first), 5.975),
            (Filter::ignoring(fence), 5.975),
        ] {
            let hit = world.cast(&ray.filter(filter), 0.0).unwrap();
            assert_about(hit.distance, face, 1e-3);
            let swept = world.sweep(&sweep.clone().filter(filter)).unwrap();
            assert_about(swept.fraction * 10.0, face - RADIUS, 1e-3);
        }
        let view = world.filtered(|id| id != first);
        assert_about(view.cast(&ray, 0.0).unwrap().distance, 3.975, 1e-3);
        assert_eq!(contacts(&view, &start, 10.0, 0.0).len(), 2);
    }
}

#[test]
fn a_one_way_platform_stops_only_what_comes_down_on_it() {
    let bounds = Aabb::new([-2.0, -0.5, -2.0], [2.0, 0.5, 2.0]);
    let corner = |bits: u32| {
        let is_high = [1, 2, 4].map(|bit| bits & bit != 0);
        Vec3::select(is_high.into(), bounds.max, bounds.min)
    };
    let on_its_side = Pose::IDENTITY.turned([0.0, 0.0, 90.0]);
    let turned_part = Part::new(Shape::cuboid([1.0, 4.0, 4.0]), on_its_side);
    let shapes = [
        Shape::cuboid(bounds.size()),
        Shape::hull((0..8).map(corner)).unwrap(),
        Combined::new(Operation::Union, [turned_part], 0.0)
            .unwrap()
            .into(),
    ];
    let mut material = Material::default();
    material.one_way = Some(Vec3::Y * 3.0);
    material.belt = Vec3::X * 2.0;
    for (turn, shape) in world_turns().flat_map(|turn| shapes.iter().map(move |s| (turn, s))) {
        let solid = Solid::new(shape.clone()).material(material);
        let world = World::new(&[solid.placed(Pose::new(Vec3::ZERO, turn))]).unwrap();
        let cast = |from: [f32; 3], along: [f32; 3]| {
            let ray = Ray::new(turn * Vec3::from(from), turn * Vec3::from(along), 10.0);
            world.cast(&ray.radius(0.1), 0.0)
        };
        let landing = cast([0.3, 3.0, 0.1], [0.0, -1.0, 0.0]).unwrap();
        assert_about(landing.distance, 2.4, 1e-3);
        assert_near(landing.material.one_way.unwrap(), turn * Vec3::Y, 1e-5);
        assert_near(landing.carry_velocity(), turn * Vec3::X * 2.0, 1e-3);
        assert_eq!(cast([0.3, -3.0, 0.1], [0.0, 1.0, 0.0]), None, "from below");
        assert_eq!(cast([-3.0, 0.2, 0.1], [1.0, -0.1, 0.0]), None, "side on");
        assert_eq!(
            cast([0.3, -0.2, 0.1], [0.0, -1.0, 0.0]),
            None,
            "from inside"
        );

        for (side, fraction) in [(1.0, Some(0.26)), (-1.0, None)] {
            let up = turn * Vec3::Y * side;
            let sweep = Sweep::new(capsule(up * 4.0, up), up * -10.0, 0.0..0.0);
            let found = world.sweep(&sweep).map(|hit| hit.fraction);
            assert_about(found.unwrap_or(2.0), fraction.unwrap_or(2.0), 1e-3);
        }
    }
}

#[test]
fn a_scene_names_at_most_31_groups_and_suggests_a_misspelt_one() {
    let mut scene = Scene::default();
    for bit in 0..31 {
        let name = format!("group{bit}");
        assert_eq!(scene.define_group(&name), Ok(Groups(1 << bit)));
    }
    assert_eq!(scene.define_group("group3"), Ok(Groups(8)));
    assert_eq!(scene.define_group("characters"), Ok(Groups::CHARACTERS));
    assert!(scene.define_group("another").is_err());
    let misspelt = scene.find_groups(["group0", "charaters"]).unwrap_err();
    assert_eq!(misspelt.fix(), "did you mean `characters`?");
}
