//! Points of interest: rooms from a plan, parts round them, and sockets in them.

mod kind;
mod plan;
mod rooms;
mod siting;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub(super) use self::kind::Kind;
pub(super) use self::siting::{Country, Pad, settle};

use self::kind::{Finish, Form, Part, Where};
use self::plan::{Plan, step};
use self::rooms::{HALF, Rooms};
use super::dice::Dice;
use super::model::{Coat, Model};
use super::theme::Colors;
use super::works::{Thing, Works};
use crate::field::{Area, Bounds, Source};
use crate::shape::Shape;
use crate::space::{Aabb, Pose, quat};

/// Metres round a floating place in which its own gravity holds, and over which that fades.
const HOLD: [f32; 2] = [3.0, 2.0];
/// Metres round a socket that no part may come into.
const ELBOW_ROOM: f32 = 0.9;

/// A point of interest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Place {
    /// Its name in the [`Rules`](super::Rules).
    pub kind: String,
    /// The middle of its first floor. Y is its up.
    pub pose: Pose,
    /// The box round its rooms, in its own frame.
    pub rooms: Aabb,
    /// It floats, and does not stand on the ground.
    pub is_aloft: bool,
    /// It holds the key objective.
    pub is_key: bool,
    /// The index in the scene of its solid.
    pub solid: usize,
    /// The middle of each door and hatch to the outside, with −Z looking in.
    pub openings: Vec<Pose>,
    /// Where a game may put things. Each is also a marker in the scene.
    pub sockets: Vec<Socket>,
}

/// A spot on a floor, with room for a person to stand.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Socket {
    /// What it is for: in the built-in rules, `loot`, `enemy` or `objective`.
    pub tag: String,
    /// Which kind of that.
    pub text: String,
    /// On the floor, with Y up.
    pub pose: Pose,
}

/// A place in its own frame, before a site is found for it.
struct Design {
    place: Place,
    thing: Thing,
    heart: Option<Aabb>,
}

impl Design {
    fn new(kind: &Kind, colors: &Colors, is_aloft: bool, mut dice: Dice) -> Self {
        let plan = Plan::new(kind, &mut dice);
        let mut rooms = Rooms::build(kind, &plan, colors, !is_aloft, &mut dice);
        let openings = plan
            .ways_in
            .iter()
            .map(|&(side, out)| rooms.way_in(side, out))
            .collect();
        let parts = Vec::from_iter(
            kind.parts
                .iter()
                .flat_map(|part| add_part(&mut rooms, part, colors, &dice)),
        );
        let extent = |marks: &dyn Fn(char) -> bool| {
            let floors = plan
                .cells
                .iter()
                .filter(|(_, mark)| marks(**mark))
                .map(|(&cell, _)| rooms.floor(cell) - Vec3::Y * HALF);
            let half = (kind.room * 0.5).with_y(0.0);
            Some(Aabb::around(
                floors.flat_map(|floor| [floor - half, floor + kind.room - half]),
            ))
            .filter(Aabb::is_finite)
        };
        let (all, heart) = (
            extent(&|_| true).unwrap_or(Aabb::EMPTY),
            extent(&|mark| mark == 'H'),
        );
        let sockets = sockets(&rooms, &parts, &mut dice);
        let place = Place {
            kind: kind.kind.clone(),
            pose: Pose::IDENTITY,
            rooms: all,
            is_aloft,
            is_key: false,
            solid: 0,
            openings,
            sockets,
        };
        Self {
            place,
            thing: rooms.sketch.built(&kind.kind),
            heart,
        }
    }

    /// Puts it in the scene, with its gravity and its markers.
    fn build(self, kind: &Kind, pose: Pose, works: &mut Works<'_>) -> Place {
        let mut place = Place {
            pose,
            solid: works.stand(&self.thing, pose),
            ..self.place
        };
        place
            .openings
            .iter_mut()
            .for_each(|opening| *opening = pose.then(opening));
        place
            .sockets
            .iter_mut()
            .for_each(|socket| socket.pose = pose.then(&socket.pose));
        works.mark("place", &place.kind, pose);
        place
            .sockets
            .iter()
            .for_each(|socket| works.mark(&socket.tag, &socket.text, socket.pose));
        if let Some(key) = place
            .sockets
            .iter()
            .find(|socket| place.is_key && socket.tag == "objective")
        {
            works.mark("key", &key.text, key.pose);
        }
        if place.is_aloft && kind.weightless {
            let held = place.rooms.grown(HOLD[0]);
            let bounds = Bounds::new(Shape::cuboid(held.size()), Pose::at(held.center()), HOLD[1]);
            let source = Source::new(works.name(&kind.kind), Shape::Plane).strength(0.0);
            works.pull(Source {
                always_present: true,
                ..source.placed(pose).bounds(bounds)
            });
        } else if place.is_aloft {
            let mut held = place.rooms.grown(HOLD[0] + HOLD[1]);
            held.min.y = -HOLD[1];
            let bounds = Bounds::new(Shape::cuboid(held.size()), Pose::at(held.center()), HOLD[1]);
            let source = works.source(&kind.kind, Shape::Plane, [held.max.y, held.max.y + 1.0]);
            works.pull(source.placed(pose).direction(Vec3::NEG_Y).bounds(bounds));
        }
        if let Some(heart) = self.heart.filter(|_| kind.ward) {
            let area = Area::new(
                works.name("ward"),
                Shape::cuboid(heart.size() - HALF * 3.0),
                None::<String>,
            );
            works.scene.areas.push(Area {
                refuses_powers: true,
                ..area.placed(pose.then(&Pose::at(heart.center())))
            });
        }
        place
    }
}

/// Returns each copy's pose, with the part.
fn add_part<'a>(
    rooms: &mut Rooms<'_>,
    part: &'a Part,
    colors: &Colors,
    dice: &Dice,
) -> Vec<(Pose, &'a Part)> {
    let coat = match part.paint {
        Finish::Wall => rooms.wall,
        Finish::Lamp => rooms.lamp,
        Finish::Roof => colors.roof.into(),
        Finish::Frame => colors.frame.into(),
        Finish::Rock => colors.rock.into(),
        Finish::Leaf => colors.leaf.into(),
    };
    let copies = part.around.unwrap_or(1);
    let poses = (0..copies).map(|copy| {
        let turn = quat::about_axis(
            1,
            std::f32::consts::TAU * f32::from(copy) / f32::from(copies),
        );
        Pose {
            position: Vec3::ZERO,
            rotation: turn,
        }
        .then(&Pose {
            position: part.position,
            rotation: part.rotation.0,
        })
    });
    poses
        .inspect(|&pose| model_part(&mut rooms.sketch.body, part, pose, coat, dice))
        .map(|pose| (pose, part))
        .collect()
}

fn model_part(model: &mut Model, part: &Part, pose: Pose, coat: Coat, dice: &Dice) {
    let half = part.size * 0.5;
    let mut lathe = |sides: usize, profile: &[[f32; 2]]| {
        let profile = Vec::from_iter(profile.iter().map(|&[radius, y]| [radius, y * half.y]));
        model.stretched_lathe(pose, half.xz(), sides, &profile, |_, _| coat);
    };
    match part.form {
        Form::Drum => lathe(12, &[[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.0]]),
        Form::Spike => lathe(6, &[[0.0, -1.0], [1.0, -1.0], [0.0, 1.0]]),
        Form::Gem => lathe(6, &[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0]]),
        Form::Box => model.block(pose, part.size, coat),
        Form::Ball => model.ball(pose, 4, |way| way * half, |_| coat),
        Form::Rock => {
            let lump = |way: Vec3| dice.noise(way * 2.3 + pose.position);
            model.ball(
                pose,
                2,
                |way| way * half * (0.7 + 0.3 * lump(way)),
                |way| coat.shade(0.8 + 0.4 * lump(way * 3.0)),
            );
        }
        Form::Ring => model.ring(pose, [half.x - half.y, half.y], [24, 4], |_, _| coat),
    }
}

fn is_in_part(point: Vec3, (pose, part): &(Pose, &Part)) -> bool {
    let (local, half) = (pose.to_local(point), part.size * 0.5);
    match part.form {
        Form::Ring => {
            Vec2::new(local.xz().length() - (half.x - half.y), local.y).length()
                < half.y + ELBOW_ROOM
        }
        _ => Aabb::centered(half).distance(local) < ELBOW_ROOM,
    }
}

fn sockets(rooms: &Rooms<'_>, parts: &[(Pose, &Part)], dice: &mut Dice) -> Vec<Socket> {
    let (plan, mut spots) = (rooms.plan, Vec::new());
    for (&cell, &mark) in &plan.cells {
        let above = step(cell, 1, 1);
        let inside = plan.has_floor(cell).then_some((
            cell,
            if mark == 'H' {
                Where::Heart
            } else {
                Where::Rooms
            },
        ));
        let roof = (plan.has_floor(above) && !plan.cells.contains_key(&above))
            .then_some((above, Where::Roof));
        for ((floor, within), along) in inside
            .into_iter()
            .chain(roof)
            .flat_map(|at| [(at, 0.0), (at, -0.28), (at, 0.28)])
        {
            spots.push((
                within,
                rooms.floor(floor) + Vec3::new(along * rooms.kind.room.x, 0.02, 0.0),
            ));
        }
    }
    spots.retain(|&(_, spot)| {
        !parts.iter().any(|part| {
            [0.5, 1.4]
                .iter()
                .any(|&up| is_in_part(spot + Vec3::Y * up, part))
        })
    });
    dice.shuffle(&mut spots);
    let mut sockets = Vec::new();
    for rule in &rooms.kind.sockets {
        let [least, most] = rule.count.unwrap_or([1, 1]).map(usize::from);
        for _ in 0..least + dice.below(most - least + 1) {
            let fitting = spots
                .iter()
                .enumerate()
                .filter(|(_, spot)| spot.0 == rule.within);
            // What a heart holds first is in the middle of it.
            let off_center = |spot: Vec3| {
                if rule.within == Where::Heart {
                    (spot.xz().length() * 100.0) as u32
                } else {
                    0
                }
            };
            let Some((index, _)) = fitting.min_by_key(|(_, spot)| off_center(spot.1)) else {
                break;
            };
            let pose = Pose {
                position: spots.remove(index).1,
                rotation: dice.upright(Vec3::Y),
            };
            sockets.push(Socket {
                tag: rule.tag.clone(),
                text: rule.text.clone(),
                pose,
            });
        }
    }
    sockets
}
