//! Collisions between characters.
//!
//! Every controller runs against the same snapshot of the crowd, and a solver then corrects them
//! all together. A tick has these steps:
//!
//! 1. [`Crowd::begin`] takes the snapshot, and sorts it by the members' states, so that the order
//!    in which they were given has no effect.
//! 2. Each controller runs. It sees another character only as ground underfoot; see [`ground`].
//! 3. [`Crowd::resolve`] carries riders, and separates the pairs whose paths have met; see
//!    [`resolve`].

mod frame;
mod ground;
mod headroom;
mod landing;
mod member;
mod pair;
mod resolve;
mod riding;
mod solver;
mod tree;

use std::borrow::BorrowMut;

pub use self::ground::CrowdCollision;
pub use self::member::{Member, Role};

use self::resolve::Resolver;
use self::tree::Tree;
use super::Actor;
use crate::collision::{Collision, SurfaceId};
use crate::motion::{Character, Surroundings};

/// The bit that is set in the [`SurfaceId`] of a character. The bits below it hold the member's id.
const SURFACE_FLAG: u64 = 1 << 62;

/// Makes characters block one another, push one another by mass, and stand on one another.
///
/// The result does not depend on the order of the characters. They never pass through one another,
/// or push one another through a wall. Only a landing on another can hurt. Those that overlap move
/// apart slowly. A character whose `ignores` holds [`Groups::CHARACTERS`](crate::Groups::CHARACTERS)
/// takes no part.
///
/// A crowd holds no state between ticks, only memory. Keep it, and its ticks do not allocate.
///
/// [`Self::step`] does a whole tick. To step each character yourself, as an engine must:
///
/// 1. Call [`Self::begin`] with every character, each [`within`](Member::within) its surroundings.
/// 2. Run each [`Controller`](super::Controller) with the collision from [`Self::collision`]. You
///    may do that in parallel.
/// 3. Pass each result to [`Self::set_character`], and call [`Self::resolve`].
/// 4. Read each result back from [`Self::character`].
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    /// The members, in the caller's order.
    members: Vec<Member>,
    /// The indices of the members that take part, in the order of their states.
    order: Vec<usize>,
    /// The same indices, in the order of the members' ids.
    by_id: Vec<usize>,
    /// The bounds of each path, by its member's place in `order`.
    tree: Tree,
    resolver: Resolver,
    /// The scene time at which the tick begins, in seconds.
    time: f64,
    /// The length of the tick, in seconds.
    dt: f64,
}

impl Crowd {
    /// Runs one tick of every actor. An actor's id is its index.
    pub fn step(&mut self, actors: &mut [impl BorrowMut<Actor>], surroundings: &Surroundings<'_>) {
        let members = actors.iter().zip(0..).map(|(actor, id)| {
            let actor: &Actor = actor.borrow();
            let role = if actor.authority.is_shown() {
                Role::Obstacle
            } else {
                Role::Free
            };
            let channel = actor.channel.as_deref().or(surroundings.channel);
            Member::new(id, &actor.character, &actor.controller)
                .role(role)
                .within(&surroundings.channel(channel))
        });
        self.begin(surroundings.time, surroundings.dt, members);
        for (index, actor) in actors.iter_mut().enumerate() {
            let actor: &mut Actor = actor.borrow_mut();
            let collision = self.collision(index, surroundings.collision);
            actor.step(&Surroundings {
                collision: &collision,
                ..*surroundings
            });
            self.set_character(index, &actor.character);
        }
        self.resolve(surroundings.collision);
        for (member, actor) in self.members.iter().zip(actors) {
            actor.borrow_mut().character = member.character;
        }
    }

    /// Begins the tick that starts at `time` and lasts `dt` seconds. The other methods take a
    /// member's index in `members`.
    pub fn begin(&mut self, time: f64, dt: f64, members: impl IntoIterator<Item = Member>) {
        self.time = time;
        self.dt = dt;
        self.members.clear();
        self.members.extend(members);
        let members = &self.members;

        self.order.clear();
        if time.is_finite() && (dt as f32).is_normal() && dt > 0.0 {
            let takes_part = |&index: &usize| members[index].takes_part();
            self.order.extend((0..members.len()).filter(takes_part));
        }
        self.order
            .sort_unstable_by(|&a, &b| members[a].compare(&members[b]));
        self.by_id.clone_from(&self.order);
        self.by_id.sort_unstable_by_key(|&index| members[index].id);
        let predicted_bounds = |&index: &usize| members[index].predicted_path(dt as f32).bounds();
        self.tree.rebuild(self.order.iter().map(predicted_bounds));
    }

    /// Returns `world` with the characters that the member at `index` could stand on.
    pub fn collision<'a>(&'a self, index: usize, world: &'a dyn Collision) -> CrowdCollision<'a> {
        CrowdCollision::new(self, index, world)
    }

    /// Records the state of the member at `index` after its controller has run.
    pub fn set_character(&mut self, index: usize, character: &Character) {
        if let Some(member) = self.members.get_mut(index) {
            member.set_character(character, self.dt as f32);
        }
    }

    /// Resolves the collisions between the members. `world` holds the walls that they cannot be
    /// pushed through.
    pub fn resolve(&mut self, world: &dyn Collision) {
        self.resolve_each(|_, query| query(world));
    }

    /// Does what [`Self::resolve`] does, for members whose collision differs. `with_world` gets a
    /// member's index, and must call its second argument with that member's collision.
    pub fn resolve_each(&mut self, with_world: impl Fn(usize, &mut dyn FnMut(&dyn Collision))) {
        if self.order.len() > 1 {
            resolve::resolve(self, &with_world);
        }
    }

    /// Returns the latest state of the member at `index`, or `None` if there is no such member.
    pub fn character(&self, index: usize) -> Option<&Character> {
        Some(&self.members.get(index)?.character)
    }

    /// Returns the id of the member that `surface` belongs to, or `None` if it is no character's.
    pub fn member_id(surface: SurfaceId) -> Option<u64> {
        let id = surface.0 ^ SURFACE_FLAG;
        (id < SURFACE_FLAG).then_some(id)
    }

    /// Returns the surface of the member with this id.
    pub fn surface(id: u64) -> SurfaceId {
        SurfaceId(SURFACE_FLAG | (id % SURFACE_FLAG))
    }

    /// Returns the index of the member that `surface` belongs to, if it takes part.
    fn index_of(&self, surface: SurfaceId) -> Option<usize> {
        let id = Self::member_id(surface)?;
        let place = self
            .by_id
            .binary_search_by_key(&id, |&index| self.members[index].id)
            .ok()?;
        Some(self.by_id[place])
    }
}
