//! A generated sphere, made ready for a heist: gates, the key objective's parts, and where things go.

use anydown::collision::{Collision, Ray};
use anydown::glam::{Quat, Vec3};
use anydown::motion::Character;
use anydown::scene::{Color, Pattern};
use anydown::worldgen::{Chain, Place, Rules, Socket, Sphere};
use anydown::{Invalid, Level, Pose, Shape, Solid};
use rand::RngExt;
use rand_pcg::Pcg64;

use super::{Cell, Contract, Job, Pull, Purpose, Puzzle, Task, Way, dice};
use crate::{PlayerId, tuning};

/// Metres from a bridge's axis within which a point is in the bridge, and to where a player stands in it.
const BORE: (f32, f32) = (9.0, 6.75);
/// Metres that a gate overlaps its bridge when it is shut.
const OVERLAP: f32 = 0.6;
/// Metres behind the entry's gate at which the crew waits.
const BERTH: f32 = 16.0;

/// A gate, and the bridge that it closes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gateway {
    /// The index of its solid, which is hidden: whoever draws it must follow its course.
    pub solid: usize,
    /// Its pose when it is shut. Y is into the sphere.
    pub shut: Pose,
    /// From there to where it is when open.
    pub travel: Vec3,
}

impl Gateway {
    /// When it is this open, from 0 to 1.
    pub fn pose(&self, openness: f32) -> Pose {
        Pose {
            position: self.shut.position + self.travel * openness,
            ..self.shut
        }
    }

    /// Metres at the widest part of the gap that it then leaves.
    pub fn gap(&self, openness: f32) -> f32 {
        (self.travel.length() * openness - OVERLAP).max(0.0)
    }

    /// Metres by which `point` is out beyond it, along the bridge. Minus infinity away from the bridge.
    pub fn beyond(&self, point: Vec3) -> f32 {
        let local = self.shut.to_local(point);
        if local.with_y(0.0).length() < BORE.0 {
            -local.y
        } else {
            f32::NEG_INFINITY
        }
    }

    /// A point of the bridge's wall this many metres out, on the side that the gate leaves open longest.
    pub fn wall(&self, metres: f32) -> Vec3 {
        self.shut.to_world(Vec3::new(-BORE.1, -metres, 0.0))
    }
}

/// The room that the key objective ends in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chamber {
    /// Its middle. Y is its up.
    pub pose: Pose,
    /// Metres from there to its walls.
    pub half: Vec3,
}

impl Chamber {
    /// Whether `point` is in it.
    pub fn contains(&self, point: Vec3) -> bool {
        self.pose.to_local(point).abs().cmplt(self.half).all()
    }

    /// The nearest point to `point` that is `margin` metres inside it.
    pub fn confine(&self, point: Vec3, margin: f32) -> Vec3 {
        self.pose.to_world(
            self.pose
                .to_local(point)
                .clamp(margin - self.half, self.half - margin),
        )
    }
}

/// What is fixed about one sphere's heist.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The name of the sphere's theme.
    pub theme: String,
    /// The entry, and the exit.
    pub gates: [Gateway; 2],
    /// Where the key objective ends.
    pub chamber: Chamber,
    /// The puzzle in it, if that is how it ends.
    pub puzzle: Option<Puzzle>,
    /// The key objective, stage by stage. The tasks of a stage are done in any order.
    pub key: Vec<Vec<Task>>,
    /// The one with the key objective first.
    pub places: Vec<Place>,
}

/// A socket's point, and up there.
pub(super) fn site(socket: &Socket) -> (Vec3, Vec3) {
    (socket.pose.position, socket.pose.rotation * Vec3::Y)
}

/// The chain that `contract` is played in.
pub(crate) fn chain(contract: &Contract) -> Result<Chain, Invalid> {
    let rules =
        Rules::parse(include_str!("rules.toml")).expect("the game's own rules have a meaning");
    Chain::new(
        contract.seed,
        contract.spheres.into(),
        contract.radius.min(600).into(),
        rules,
    )
}

impl Layout {
    /// With the sphere's level, whose gates are shut.
    pub(crate) fn new(
        mut sphere: Sphere,
        contract: &Contract,
        depth: usize,
    ) -> Result<(Self, Level), Invalid> {
        let mut dice = dice::new(contract.seed, depth, 0);
        let (gates, chamber) = (hang_gates(&mut sphere), find_chamber(&sphere));
        let puzzle = (sphere.places[0].kind == "gyre").then(|| Puzzle::new(&mut dice));
        let blocks = puzzle.iter().flat_map(|puzzle| &puzzle.blocks);
        sphere
            .scene
            .solids
            .extend(blocks.map(|&cell| block(cell, &chamber)));
        sphere.scene.sources.push(Pull::Off.source(&chamber));
        let level = Level::new(sphere.scene)?;
        let mut layout = Self {
            theme: sphere.theme,
            gates,
            chamber,
            puzzle,
            key: Vec::new(),
            places: sphere.places,
        };
        layout.key = match contract.purpose {
            Purpose::Lesson => layout.lesson(&level),
            _ => layout.compose_key(&level, &mut dice),
        };
        Ok((layout, level))
    }

    /// Every socket with this text.
    pub(super) fn sockets<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a Socket> {
        self.places
            .iter()
            .flat_map(|place| &place.sockets)
            .filter(move |socket| socket.text == text)
    }

    /// A player who is waiting before the entry.
    pub(crate) fn berth(&self, player: PlayerId) -> Character {
        let places = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];
        let round = Quat::from_rotation_y(places[player.index()] * 0.22);
        let shut = self.gates[0].shut;
        Character::new(
            shut.to_world(round * Vec3::new(-BORE.1, -BERTH, 0.0)),
            shut.rotation * Vec3::Y,
        )
    }

    /// A lock elsewhere in the sphere, a lock on the key place's walls, and then its heart.
    fn compose_key(&self, level: &Level, dice: &mut Pcg64) -> Vec<Vec<Task>> {
        let posts = self.places[1..]
            .iter()
            .filter(|place| ["habitat", "depot"].contains(&&*place.kind));
        let holder = dice::pick(
            dice,
            posts
                .flat_map(|place| &place.sockets)
                .filter(|one| one.tag == "enemy"),
        );
        let transmitter = dice::pick(dice, self.sockets("transmitter"));
        let far = [(Job::Keyholder, holder), (Job::Transmitter, transmitter)];
        let far = dice::pick(
            dice,
            far.into_iter()
                .filter_map(|(job, socket)| Some((job, site(socket?)))),
        );
        let (job, count) = if dice.random() {
            (Job::Breaker, 3)
        } else {
            (Job::Emitter, 4)
        };
        let walls = outer_walls(&self.places[0], level, count, dice);
        let heart = self.places[0]
            .sockets
            .iter()
            .find(|socket| socket.tag == "objective")
            .map(site);
        let finale = match &*self.places[0].kind {
            "arena" => vec![Task::new(Job::Boss, heart)],
            "gyre" => vec![Task::new(Job::Core, heart)],
            _ => vec![
                Task::new(Job::PowerSource, heart),
                Task {
                    of: tuning::SPIN_UP,
                    ..Task::new(Job::SpinUp, heart)
                },
            ],
        };
        let locks = [
            Vec::from_iter(far.map(|(job, site)| Task::new(job, Some(site)))),
            walls
                .into_iter()
                .map(|site| Task::new(job, Some(site)))
                .collect(),
        ];
        locks
            .into_iter()
            .filter(|stage| !stage.is_empty())
            .chain(finale.into_iter().map(|task| vec![task]))
            .collect()
    }

    fn lesson(&self, level: &Level) -> Vec<Vec<Task>> {
        let (plaza, up) = (
            level.spawn(0.0).position,
            self.gates[0].shut.rotation * Vec3::Y,
        );
        let nearest = |sockets: &mut dyn Iterator<Item = &Socket>| {
            sockets
                .map(site)
                .min_by(|a, b| a.0.distance(plaza).total_cmp(&b.0.distance(plaza)))
        };
        let vaults = self.places.iter().filter(|place| place.kind == "vault");
        let prize = nearest(&mut vaults.filter_map(|place| place.sockets.first()));
        [
            Task::new(Job::Walk, Some((plaza, up))),
            Task::new(Job::Fall, Some((plaza + up * 38.0, up))),
            Task::new(Job::Roll, None),
            Task {
                of: 3,
                ..Task::new(Job::Cull, None)
            },
            Task::new(Job::Salvage, nearest(&mut self.sockets("salvage"))),
            Task::new(Job::Crack, prize),
            Task::new(Job::Silence, None),
        ]
        .map(|task| vec![task])
        .into()
    }
}

/// The generator has a gate at the exit. The entry gets its twin.
fn hang_gates(sphere: &mut Sphere) -> [Gateway; 2] {
    let (gate, scene) = (sphere.gate, &mut sphere.scene);
    let mouth = |tag: &str| {
        scene
            .markers
            .iter()
            .find(|marker| marker.tag == tag)
            .map_or(gate.shut, |marker| marker.placement.pose)
    };
    let entry = mouth("entry").then(&Pose::at(mouth("exit").to_local(gate.shut.position)));
    let slide = gate.shut.to_local(gate.open.position);
    scene.solids[gate.solid].visible = false;
    scene.solids.push(scene.solids[gate.solid].clone());
    [(scene.solids.len() - 1, entry), (gate.solid, gate.shut)].map(|(solid, shut)| {
        scene.solids[solid].placement = shut.into();
        Gateway {
            solid,
            shut,
            travel: shut.rotation * slide,
        }
    })
}

/// The key place's ward, or where it has none, its hall.
fn find_chamber(sphere: &Sphere) -> Chamber {
    let place = &sphere.places[0];
    let holds = |point: Vec3| place.rooms.distance(place.pose.to_local(point)) == 0.0;
    let ward = sphere
        .scene
        .areas
        .iter()
        .find(|area| area.refuses_powers && holds(area.placement.pose.position));
    let size = place.rooms.size();
    let hall = || {
        let width = size.x.min(size.z);
        (
            place.pose.then(&Pose::at(place.rooms.center())),
            Vec3::new(width, size.y, width) - 0.5,
        )
    };
    // A ward stops just short of the walls.
    let (pose, size) = ward.map_or_else(hall, |area| {
        (area.placement.pose, area.shape.bounds().size() + 0.25)
    });
    Chamber {
        pose,
        half: size * 0.5,
    }
}

fn block(cell: Cell, chamber: &Chamber) -> Solid {
    let pose = Pose {
        position: cell.center(chamber),
        ..chamber.pose
    };
    let mut solid = Solid::new(Shape::cuboid([Cell::size(chamber); 3]))
        .placed(pose)
        .color(Color::hex(0x4b3d8f));
    (solid.look.accent, solid.look.pattern) = (Some(Color::hex(0xb78bff)), Pattern::Tiles);
    (solid.look.pattern_size, solid.look.glow) = (Cell::size(chamber) * 0.5, 0.25);
    solid
}

/// Up to `count` points on the outside of `place`, each on another side, with flat wall and room round it.
fn outer_walls(place: &Place, level: &Level, count: usize, dice: &mut Pcg64) -> Vec<(Vec3, Vec3)> {
    let (half, mut found) = (place.rooms.size() * 0.5, Vec::<(Vec3, Vec3)>::new());
    for _ in 0..400 {
        let way = dice::pick(
            dice,
            Way::all().filter(|&way| place.is_aloft || way != Way::DOWN),
        );
        let way = way.unwrap_or(Way::DOWN).vector();
        let start = place.rooms.center()
            + (dice::in_ball(dice) * half).reject_from(way)
            + way * (half + 6.0);
        let (start, out) = (place.pose.to_world(start), place.pose.rotation * way);
        let cast = |start: Vec3, radius: f32| {
            level.world.cast(
                &Ray::new(start, -out, half.dot(way).abs() + 6.0).radius(radius),
                0.0,
            )
        };
        let Some(hit) = cast(start, 0.0).filter(|hit| hit.surface.0 == place.solid as u64) else {
            continue;
        };
        let (right, ahead) = out.any_orthonormal_pair();
        let is_at = |distance: f32, other: anydown::collision::Hit| {
            (other.distance - distance).abs() < 0.05
        };
        let is_flat = [right, ahead, -right, -ahead].iter().all(|side| {
            cast(start + side * 1.4, 0.0).is_some_and(|other| is_at(hit.distance, other))
        });
        let has_room = hit.distance > 5.0
            && cast(start, 1.5).is_some_and(|fat| is_at(hit.distance - 1.5, fat));
        if is_flat
            && has_room
            && found.len() < count
            && found.iter().all(|(_, other)| other.dot(out) < 0.5)
        {
            found.push((hit.point, out));
        }
    }
    found
}
