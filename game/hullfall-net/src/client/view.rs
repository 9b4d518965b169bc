//! What a client gives to whatever draws the game.

use std::collections::BTreeMap;
use std::sync::Arc;

use anydown::Pose;
use anydown::glam::Vec3;
use anydown::motion::{MoveId, Power};
use anydown::vehicle::VehicleState;
use anydown_rapier::Actor;
use hullfall_sim::heist::{EnemyView, HeistStatus, Inventory, Loot, Projectile};
use hullfall_sim::{Arena, DummyId, PlayerId};

/// What to draw now: a blend of the client's last two ticks.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The player's zone. Positions are in its frame. Its level has each vehicle moving from where it is drawn at
    /// `earlier` to where it is drawn at `later`.
    pub arena: Arena,
    /// The tick before the last.
    pub earlier: Arc<TickView>,
    /// The last tick.
    pub later: Arc<TickView>,
    /// Distinguishes this run of the world from every other.
    pub run_id: u64,
    /// The interpolation factor, from 0 at `earlier` to 1 at `later`.
    pub blend: f32,
}

impl Frame {
    /// Returns the frame that ends with `later`, and follows on from `previous` if that is of the
    /// same run.
    pub(super) fn next(previous: Option<Self>, arena: Arena, later: TickView, run_id: u64) -> Self {
        let later = Arc::new(later);
        let earlier = previous
            .filter(|previous| previous.run_id == run_id)
            .and_then(|previous| previous.into_later_in(&arena))
            .unwrap_or_else(|| later.clone());
        Self {
            arena,
            earlier,
            later,
            run_id,
            blend: 0.0,
        }
    }

    /// Returns the later tick, with its players moved into the frame of `arena`.
    fn into_later_in(self, arena: &Arena) -> Option<Arc<TickView>> {
        let mut view = self.later;
        if self.arena.zone() != arena.zone() {
            let offset = arena.offset_from(self.arena.zone())?;
            for player in &mut Arc::make_mut(&mut view).players {
                player.actor.character.rebase(offset);
            }
        }
        Some(view)
    }
}

/// Everything that moves, as it is drawn at one of the client's ticks.
#[derive(Clone, Debug)]
pub struct TickView {
    /// The scene time, in seconds, of the player and of moving ground.
    pub time: f64,
    /// The host's tick at which teammates and enemies are drawn.
    pub interpolation_tick: f64,
    /// The client's own player, followed by the teammates.
    pub players: Vec<PlayerView>,
    /// The scene's dummies.
    pub dummies: Vec<PlayerView<DummyId>>,
    /// The pose of each loose body, in the scene's order, or `None` for one that has been removed.
    pub bodies: Vec<Option<Pose>>,
    /// The state of each vehicle, in the scene's order.
    pub vehicles: Vec<VehicleState>,
    /// The heist, if one is being played.
    pub heist: Option<HeistView>,
}

/// One player or dummy, as they are drawn.
#[derive(Clone, Debug)]
pub struct PlayerView<Id = PlayerId> {
    /// The player's seat, or the dummy's id.
    pub id: Id,
    /// A count that changes when the player spawns or is teleported. Do not interpolate across a
    /// change.
    pub spawn_count: u8,
    /// The player's character, controller, input and limbs. A teammate's has no ground, powers or
    /// moves.
    pub actor: Actor,
    /// The power that the player is using.
    pub power: Option<Power>,
    /// The crouch, wall slide or dash that the player is in. Other moves have a stance of their own.
    pub posed_move: Option<MoveId>,
    /// The point where the player's tether is attached.
    pub anchor: Option<Vec3>,
}

/// A heist, as it is drawn at one of the client's ticks. Positions are in the frame of the current
/// sphere.
#[derive(Clone, Debug)]
pub struct HeistView {
    /// The state that the whole crew can see.
    pub status: Arc<HeistStatus>,
    /// The player's own inventory, with the weapons as they are predicted.
    pub inventory: Inventory,
    /// Each enemy with its slot, at the [interpolation tick](TickView::interpolation_tick).
    pub enemies: Vec<(u16, EnemyView)>,
    /// The loot, by its index.
    pub loot: Arc<BTreeMap<u16, Loot>>,
    /// The projectiles in flight.
    pub projectiles: Vec<Projectile>,
}
