//! What must hold of every generated world, judged from its triangles and its field alone.

use std::collections::{BTreeMap, BTreeSet};

use anydown::collision::{Capsule, Collision, Ray, World};
use anydown::glam::{DVec3, Vec3};
use anydown::worldgen::{Chain, Islands, Place, Rules, Sphere, digest};
use anydown::{Level, Scene, Shape, Solid};

/// Solids that are meant to be joined.
const JOINED: [[&str; 2]; 4] = [
    ["core", "spoke"],
    ["core", "hanging tower"],
    ["bridge", "bulkhead"],
    ["bridge", "gate"],
];

fn mesh(solid: &Solid) -> &anydown::shape::Mesh {
    let Shape::Mesh(mesh) = &solid.shape else {
        panic!("`{}` is not a mesh", solid.name)
    };
    mesh
}

fn edges(solid: &Solid, time: f64) -> impl Iterator<Item = Ray> {
    let mesh = mesh(solid);
    let pose = solid.placement.at_time(time).pose;
    let sides = mesh
        .triangles()
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    sides
        .map(move |ends| ends.map(|end| pose.to_world(mesh.vertices()[end as usize])))
        .map(|[a, b]| Ray::new(a, b - a, a.distance(b)))
}

fn alone(solid: &Solid) -> World {
    World::new(std::slice::from_ref(solid)).unwrap()
}

/// No edge of one solid passes through another, unless one of them is `ground`.
fn no_overlaps(scene: &Scene, ground: &str) {
    let solids = Vec::from_iter(
        scene
            .solids
            .iter()
            .filter(|solid| solid.collides && solid.name != ground),
    );
    let worlds = Vec::from_iter(solids.iter().map(|solid| alone(solid)));
    for (a, b) in (0..solids.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let one = worlds[a].bounds().unwrap();
        let other = worlds[b].bounds().unwrap();
        let names = [solids[a].name.as_str(), solids[b].name.as_str()];
        if one.min.cmpgt(other.max).any()
            || other.min.cmpgt(one.max).any()
            || JOINED
                .iter()
                .any(|pair| names.iter().all(|name| pair.contains(name)) && names[0] != names[1])
        {
            continue;
        }
        let is_still = solids[a].placement.is_still() && solids[b].placement.is_still();
        for time in [0.0, 17.0, 41.0]
            .into_iter()
            .take(if is_still { 1 } else { 3 })
        {
            let crosses = |a: usize, b: usize| {
                edges(solids[a], time).find_map(|edge| worlds[b].cast(&edge, time))
            };
            let hit = crosses(a, b).or_else(|| crosses(b, a));
            assert!(hit.is_none(), "{names:?} overlap at {}", hit.unwrap().point);
        }
    }
}

fn places_are_sound(level: &Level, places: &[Place]) {
    assert!(BTreeSet::from_iter(places.iter().map(|place| &place.kind)).len() >= 8);
    assert_eq!(places.iter().filter(|place| place.is_key).count(), 1);
    assert_eq!(
        level
            .scene
            .markers
            .iter()
            .filter(|marker| marker.tag == "key")
            .count(),
        1
    );
    for place in places {
        let kind = &place.kind;
        let up = place.pose.rotation * Vec3::Y;
        assert!(!place.sockets.is_empty(), "a {kind} has no socket");
        for socket in &place.sockets {
            let feet = socket.pose.position;
            let body = Capsule {
                a: feet + up * 0.45,
                b: feet + up * 1.6,
                radius: 0.4,
            };
            level.world.contacts(&body, 0.0, 0.0, &mut |hit| {
                panic!(
                    "a socket in a {kind} touches {}",
                    place.pose.to_local(hit.point)
                )
            });
            assert_eq!(
                level.world.depenetration(body.a, 0.0),
                None,
                "a socket in a {kind} is buried"
            );
            let floor = level.world.cast(&Ray::new(body.a, -up, 0.5), 0.0);
            assert!(
                floor.is_some_and(|floor| floor.normal.dot(up) > 0.999),
                "a socket in a {kind} has no floor"
            );
            let gravity = level.field.gravity(body.a, 0.0);
            let is_level = gravity.normalize_or_zero().dot(-up) > 0.98;
            assert!(
                if kind == "wreck" {
                    gravity == Vec3::ZERO
                } else {
                    is_level
                },
                "gravity in a {kind} is {gravity}"
            );
        }
        let mut sides = BTreeSet::new();
        for opening in &place.openings {
            let inward = opening.rotation * Vec3::NEG_Z;
            if level
                .world
                .cast(
                    &Ray::new(opening.position - inward * 2.0, inward, 2.5).radius(0.45),
                    0.0,
                )
                .is_none()
            {
                sides.insert(
                    (place.pose.rotation.conjugate() * inward)
                        .round()
                        .as_ivec3()
                        .to_array(),
                );
            }
        }
        assert_eq!(sides.len(), 6, "a {kind} is open only along {sides:?}");
    }
}

/// Each edge has a triangle on both sides, except round the two tubes.
fn shell_is_closed(sphere: &Sphere) {
    let shell = mesh(&sphere.scene.solids[sphere.shell]);
    let mut uses = BTreeMap::new();
    for side in shell
        .triangles()
        .iter()
        .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
    {
        *uses.entry(side).or_insert(0) += 1;
    }
    assert!(
        uses.values().all(|&count| count == 1),
        "the shell has a fold"
    );
    let mut lengths = [0.0; 2];
    for ends in uses
        .keys()
        .filter(|&&(a, b)| !uses.contains_key(&(b, a)))
        .map(|&(a, b)| [a, b].map(|end| shell.vertices()[end as usize]))
    {
        let portal = [sphere.entry, sphere.exit]
            .iter()
            .position(|portal| portal.distance(ends[0]) < 11.0);
        lengths[portal.expect("the shell has a hole")] += ends[0].distance(ends[1]);
    }
    assert!(
        lengths
            .iter()
            .all(|length| (length - std::f32::consts::TAU * 7.0).abs() < 0.5),
        "{lengths:?}"
    );
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(work)
}

pub(crate) fn sphere(chain: &Chain, index: usize) {
    let [sphere, again] =
        [2, 1].map(|threads| on_threads(threads, || chain.sphere(index).unwrap()));
    assert_eq!(digest(0, &sphere.scene), digest(0, &again.scene));
    shell_is_closed(&sphere);
    no_overlaps(&sphere.scene, "shell");
    let level = Level::new(sphere.scene.clone()).unwrap();
    let shell = alone(&sphere.scene.solids[sphere.shell]);
    places_are_sound(&level, &sphere.places);

    let is_far_up = |place: &&Place| {
        let point = place.pose.position;
        let mut is_far = true;
        shell.contacts(
            &Capsule {
                a: point,
                b: point,
                radius: 100.0,
            },
            0.0,
            0.0,
            &mut |_| is_far = false,
        );
        is_far
    };
    assert!(
        chain.radius() < 300.0
            || sphere.places.iter().filter(is_far_up).count() * 3 >= sphere.places.len()
    );
    for place in &sphere.places {
        let mut sunk =
            edges(&sphere.scene.solids[place.solid], 0.0).filter_map(|edge| shell.cast(&edge, 0.0));
        assert!(
            sunk.all(|hit| place.pose.to_local(hit.point).y < -2.5),
            "the land comes into a {}",
            place.kind
        );
    }
    assert!(sphere.places[0].pose.position.distance(sphere.entry) > chain.radius() * 1.2);
    for portal in [sphere.entry, sphere.exit] {
        let lane = Ray::new(portal * 0.8, portal, chain.radius() * 0.2 + 60.0).radius(6.5);
        assert!(
            [0.0, 25.0]
                .iter()
                .all(|&time| level.world.cast(&lane, time).is_none()),
            "a portal is blocked"
        );
    }
}

/// Spheres are balls with their hulls, and bridges are strings of beads.
pub(crate) fn layout(chain: &Chain) {
    let centers = Vec::from_iter((0..chain.count()).filter_map(|index| chain.center(index)));
    let hull = f64::from(chain.radius()) * 1.1 + 30.0;
    let beads = |from: usize| {
        [0.4, 0.45, 0.5, 0.55, 0.6].map(|part| centers[from].lerp(centers[from + 1], part))
    };
    let is_clear =
        |beads: &[DVec3], of: DVec3, by: f64| beads.iter().all(|bead| bead.distance(of) > by);
    for (a, b) in (0..centers.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!(
            centers[a].distance(centers[b]) > hull * 2.0,
            "spheres {a} and {b} touch"
        );
        assert!(
            b + 1 == a || is_clear(&beads(b), centers[a], hull + 100.0),
            "bridge {b} touches sphere {a}"
        );
        if a + 1 < centers.len() {
            assert!(
                is_clear(&beads(a), centers[b], hull + 100.0),
                "bridge {a} touches sphere {b}"
            );
            assert!(
                beads(b)
                    .iter()
                    .all(|&bead| is_clear(&beads(a), bead, 100.0)),
                "bridges {a} and {b} touch"
            );
        }
    }
}

pub(crate) fn islands(seed: u64) {
    let make = || Islands::new(seed, Islands::COUNT, Islands::RADIUS, &Rules::default()).unwrap();
    let [world, again] = [2, 1].map(|threads| on_threads(threads, make));
    assert_eq!(digest(0, &world.scene), digest(0, &again.scene));
    no_overlaps(&world.scene, "island");
    let mut ground = Scene::default();
    ground.solids.extend(
        world
            .scene
            .solids
            .iter()
            .filter(|solid| solid.name == "island")
            .cloned(),
    );
    no_overlaps(&ground, "");
    places_are_sound(&Level::new(world.scene).unwrap(), &world.places);
}
