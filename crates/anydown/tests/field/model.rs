//! Random scenes, and the rules for many sources written the slow way: no index, every source visited.

use std::collections::BTreeSet;

use anydown::field::{Bounds, Combine, Falloff, Merge, Tier};
use anydown::glam::Vec3;
use anydown::shape::{Combined, Operation, Part, Path, PathStyle};
use anydown::space::Motion;
use anydown::{Area, Field, Layer, Pose, Query, Scene, Shape, Source};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::support::{degrees, in_cube, rotation};

pub(crate) fn any_shape(random: &mut Pcg64) -> Shape {
    let [a, b, c] = std::array::from_fn(|_| random.random_range(1.0..8.0_f32));
    let points: Vec<Vec3> = (0..7).map(|_| in_cube(random, 8.0)).collect();
    match random.random_range(0..11) {
        0 => Shape::sphere(a),
        1 => Shape::Box {
            size: Vec3::new(a, b, c) * 2.0,
            rounding: 0.7,
        },
        2 => Shape::Capsule {
            radius: a,
            height: a * 2.0 + b,
        },
        3 => Shape::Cylinder {
            radius: a,
            height: b,
            rounding: 0.3,
        },
        4 => Shape::Cone {
            radius: a,
            top_radius: c - 1.0,
            height: b,
        },
        5 => Shape::torus(a + b, b),
        6 => Shape::Ellipsoid {
            radii: Vec3::new(a, b, c),
        },
        7 => Shape::hull(points).unwrap(),
        8 => Path::new(points, 1.0, PathStyle::default().smooth().open_ends())
            .unwrap()
            .into(),
        9 => Shape::cuboid([a, b, c]),
        _ => {
            let parts = [
                Part::new(Shape::sphere(a + 2.0), Pose::IDENTITY),
                Part::new(Shape::cuboid([b; 3]), Pose::at(points[0] * 0.2)),
            ];
            let operation = [Operation::Union, Operation::Intersect, Operation::Subtract]
                [random.random_range(0..3)];
            Combined::new(operation, parts, c * 0.2).unwrap().into()
        }
    }
}

fn any_pose(random: &mut Pcg64) -> Pose {
    Pose::new(in_cube(random, 50.0), rotation(random))
}

fn any_source(name: String, random: &mut Pcg64) -> Source {
    let within = random.random_range(0.0..120.0);
    let feather = random.random_range(10.0..60.0);
    let merge = [
        Merge::Add,
        Merge::Defer { within, feather },
        Merge::Override { within, feather },
    ][random.random_range(0..3)];
    let mut source = Source::new(name, any_shape(random))
        .placed(any_pose(random))
        .tier(random.random_range(0..3), merge);
    source.strength = random.random_range(-5.0..20.0);
    source.mass = random.random_range(0.3..4.0);
    source.inside = random.random_bool(0.1);
    source.area_only = random.random_bool(0.1);
    let falloff =
        [Falloff::Linear, Falloff::Inverse, Falloff::InverseSquare][random.random_range(0..3)];
    if random.random_bool(0.8) {
        source.above = vec![
            Layer::constant().until(3.0),
            Layer::new(falloff).factor(random.random_range(0.2..2.0)),
        ];
    }
    if random.random_bool(0.2) {
        source = source.bounds(Bounds::new(
            Shape::sphere(30.0),
            Pose::at(in_cube(random, 10.0)),
            4.0,
        ));
    }
    if random.random_bool(0.3) {
        let motion =
            Motion::default()
                .spin(in_cube(random, 40.0))
                .shuttle(in_cube(random, 20.0), 7.0, 0.2);
        source = source.moving(motion.orbit(in_cube(random, 30.0), in_cube(random, 1.0), 11.0));
    }
    source
}

pub(crate) fn any_scene(random: &mut Pcg64) -> Scene {
    let count = random.random_range(1..40);
    let mut scene = Scene::default().ambient(in_cube(random, 3.0));
    scene
        .sources
        .extend((0..count).map(|i| any_source(format!("s{i}"), random)));
    for level in 0..3 {
        let combine = [
            Combine::Nearest,
            Combine::Nearest,
            Combine::Sum,
            Combine::Weighted,
        ][random.random_range(0..4)];
        scene.tiers.push(
            Tier::new(level)
                .combine(combine)
                .blend(random.random_range(0.5..12.0)),
        );
    }
    for i in 0..random.random_range(0..4) {
        let members: Vec<String> = (0..count)
            .filter(|_| random.random_bool(0.2))
            .map(|i| format!("s{i}"))
            .collect();
        let mut area = Area::new(format!("a{i}"), Shape::cuboid([60.0; 3]), members)
            .placed(any_pose(random))
            .fade(6.0);
        area.priority = random.random_range(0..2);
        area.yields = random.random_bool(0.6);
        scene.areas.push(area);
    }
    scene
}

pub(crate) struct Model<'a> {
    scene: &'a Scene,
    /// Each source in a field of its own, from which only its own pull and height are taken.
    alone: Vec<Field>,
}

struct Member {
    pull: Vec3,
    distance: f32,
    presence: f32,
    claim: f32,
    /// Under 1 for a faint source.
    grip: f32,
    merge: Merge,
}

#[derive(Default)]
struct Carried {
    gravity: Vec3,
    presence: f32,
    grip: f32,
}

impl<'a> Model<'a> {
    pub(crate) fn new(scene: &'a Scene) -> Self {
        let alone = |source: &Source| {
            let mut source = source.clone().tier(0, Merge::Add);
            source.area_only = false;
            Field::new([source], [], []).unwrap()
        };
        Self {
            scene,
            alone: scene.sources.iter().map(alone).collect(),
        }
    }

    pub(crate) fn gravity(&self, point: Vec3, time: f64) -> Vec3 {
        let mut areas: Vec<&Area> = self.scene.areas.iter().collect();
        areas.sort_by_key(|area| (-area.priority, &area.name));
        self.with_areas(&areas, point, time)
    }

    fn with_areas(&self, areas: &[&Area], point: Vec3, time: f64) -> Vec3 {
        let Some((area, rest)) = areas.split_first() else {
            let all = self.tiers(|source| !source.area_only, point, time);
            return all.gravity + self.scene.ambient * (1.0 - all.grip);
        };
        let without = self.with_areas(rest, point, time);
        let depth = -area
            .shape
            .distance(area.placement.at_time(time).pose.to_local(point))
            .distance;
        let own = self.tiers(|source| area.sources.contains(&source.name), point, time);
        without.lerp(
            own.gravity
                + if area.yields {
                    without * (1.0 - own.grip)
                } else {
                    Vec3::ZERO
                },
            (depth / area.fade).clamp(0.0, 1.0),
        )
    }

    fn tiers(&self, counts: impl Fn(&Source) -> bool, point: Vec3, time: f64) -> Carried {
        let mut so_far = Carried::default();
        for level in self
            .scene
            .sources
            .iter()
            .map(|source| source.tier)
            .collect::<BTreeSet<_>>()
        {
            let sources = self
                .scene
                .sources
                .iter()
                .zip(&self.alone)
                .filter(|(source, _)| source.tier == level && counts(source));
            let member = |(source, field): (&Source, &Field)| {
                let sample = field.sample(Query::new(point, time));
                let presence = (sample.gravity.length() / source.strength.abs()).min(1.0);
                let pull = sample.gravity;
                let distance = sample.height.max(0.0);
                sample.source.map(|_| Member {
                    pull,
                    distance,
                    presence,
                    claim: source.mass * presence,
                    grip: (source.strength.abs() / 0.1).min(1.0),
                    merge: source.merge,
                })
            };
            let members: Vec<Member> = sources.filter_map(member).collect();
            if !members.is_empty() {
                let tier = self
                    .scene
                    .tiers
                    .iter()
                    .find(|tier| tier.level == level)
                    .unwrap();
                let own = combine(tier, &members, so_far.gravity, so_far.presence);
                so_far.gravity = own.gravity;
                so_far.presence = so_far.presence.max(own.presence);
                so_far.grip = so_far.grip.max(own.grip);
            }
        }
        so_far
    }
}

fn combine(tier: &Tier, members: &[Member], below: Vec3, presence: f32) -> Carried {
    let keep_and_take = |member: &Member| {
        let aligned = |within: f32, feather: f32| match below.length() < 1e-4 {
            true => 0.0,
            false => (1.0 - (degrees(member.pull, below) - within) / feather).clamp(0.0, 1.0),
        };
        match member.merge {
            Merge::Override { within, feather } => (
                1.0 - aligned(within, feather) * member.presence * member.grip,
                1.0,
            ),
            Merge::Defer { within, feather } => (1.0, 1.0 - aligned(within, feather) * presence),
            _ => (1.0, 1.0),
        }
    };
    if tier.combine == Combine::Sum {
        let keep = members
            .iter()
            .map(|member| keep_and_take(member).0)
            .fold(1.0, f32::min);
        let added: Vec3 = members
            .iter()
            .map(|member| member.pull * keep_and_take(member).1)
            .sum();
        return Carried {
            gravity: below * keep + added,
            presence: members
                .iter()
                .map(|member| member.presence * member.grip)
                .fold(0.0, f32::max),
            grip: members.iter().map(|member| member.grip).fold(0.0, f32::max),
        };
    }
    let with_faint = shares(tier, members, |_| true);
    let without_faint = shares(tier, members, |member| member.grip == 1.0);
    let released: f32 = members
        .iter()
        .zip(&with_faint)
        .map(|(member, share)| share * (1.0 - member.grip))
        .sum();
    let weight =
        |index: usize| with_faint[index] * members[index].grip + without_faint[index] * released;
    let total: f32 = (0..members.len()).map(weight).sum();
    let mut mean = Carried::default();
    let mut length = 0.0;
    for (index, member) in members
        .iter()
        .enumerate()
        .filter(|&(index, _)| weight(index) > 0.0)
    {
        let (keep, take) = keep_and_take(member);
        let merged = below * keep + member.pull * take;
        let share = weight(index) / total;
        mean.gravity += merged * share;
        mean.presence += member.presence * member.grip * share;
        mean.grip = mean.grip.max(member.grip);
        length += merged.length() * share;
    }
    if tier.combine == Combine::Weighted {
        mean.gravity = mean.gravity.normalize_or_zero() * length;
    }
    mean
}

/// The share of each member if only those that `count` were there.
fn shares(tier: &Tier, members: &[Member], counts: impl Fn(&&Member) -> bool) -> Vec<f32> {
    let least = members
        .iter()
        .filter(&counts)
        .map(|member| member.distance / member.claim)
        .fold(f32::INFINITY, f32::min);
    let weight = |member: &Member| match tier.combine {
        _ if !counts(&member) => 0.0,
        Combine::Weighted => member.claim / member.distance.max(0.01).powi(2),
        _ => {
            member.presence
                * (1.0 - (member.distance - member.claim * least) / tier.blend)
                    .max(0.0)
                    .powi(2)
        }
    };
    let total = members
        .iter()
        .map(weight)
        .sum::<f32>()
        .max(f32::MIN_POSITIVE);
    members
        .iter()
        .map(|member| weight(member) / total)
        .collect()
}
