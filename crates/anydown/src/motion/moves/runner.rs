//! Runs a character's moves for one tick, in the order that [`Move`] describes.

use glam::Vec3;

use super::state::{Encoded, SLOT_COUNT};
use super::{Move, MoveContext, MoveId, MoveRole, MoveSet, MoveStatus, Moves, builtin};
use crate::motion::tick::{Tick, count_down};
use crate::motion::{Button, ControllerKind, Event, Reason, RestFrame, Stance};

/// What the moves have asked of the rest of one tick.
#[derive(Clone, Copy)]
pub(in crate::motion) struct MoveEffects {
    /// The controller that runs the tick, or `None` during a knockdown.
    pub(in crate::motion) controller: Option<ControllerKind>,
    /// The factor on the speed that the stick asks for.
    pub(in crate::motion) speed_factor: f32,
    /// A horizontal velocity that replaces the stick's, and is reached at once.
    pub(in crate::motion) forced_velocity: Option<Vec3>,
    /// Whether a move has advanced the body to the end of the tick.
    pub(super) has_moved: bool,
    /// Whether a move has chosen the body's up.
    pub(super) has_aligned: bool,
    /// Whether a move has chosen the body's facing.
    pub(super) has_faced: bool,
    /// The normal of the surface that a move slid into hardest.
    pub(super) impact_normal: Option<Vec3>,
}

impl Default for MoveEffects {
    fn default() -> Self {
        Self {
            controller: None,
            speed_factor: 1.0,
            forced_velocity: None,
            has_moved: false,
            has_aligned: false,
            has_faced: false,
            impact_normal: None,
        }
    }
}

/// A [`Move`] with its state type erased.
pub(super) trait AnyMove: Send + Sync {
    fn type_name(&self) -> &'static str;
    /// Updates an active move, and returns its drain on the energy pool.
    fn run_update(&self, tick: &mut Tick<'_>, id: MoveId) -> f32;
    /// Advances the move's timers, and starts or ends it if it is due to.
    fn run_transitions(&self, tick: &mut Tick<'_>, id: MoveId);
    fn run_end(&self, tick: &mut Tick<'_>, id: MoveId, reason: Reason);
    fn run_gravity(&self, tick: &Tick<'_>, id: MoveId) -> Option<Vec3>;
    fn run_carry(&self, moves: &mut Moves, id: MoveId, frame: &RestFrame, time: f64);
}

impl<M: Move> AnyMove for M {
    fn type_name(&self) -> &'static str {
        std::any::type_name::<M>()
    }

    fn run_update(&self, tick: &mut Tick<'_>, id: MoveId) -> f32 {
        match with_state(self, tick, id, M::update) {
            Ok(MoveStatus::Active) => {}
            Ok(MoveStatus::Finished) => self.run_end(tick, id, Reason::Finished),
            Err(reason) => self.run_end(tick, id, reason),
        }
        self.limits().drain
    }

    #[inline]
    fn run_transitions(&self, tick: &mut Tick<'_>, id: MoveId) {
        let has_slot = tick.character.moves.slot(id).is_some();
        if has_slot || self.is_relevant(&MoveContext::new(tick, id, None)) {
            transition(self, tick, id);
        }
    }

    fn run_end(&self, tick: &mut Tick<'_>, id: MoveId, reason: Reason) {
        let ended = with_state(self, tick, id, |this, state, context| {
            this.end(state, context, reason);
        });
        tick.deactivate_move(id, ended.err().unwrap_or(reason));
    }

    fn run_gravity(&self, tick: &Tick<'_>, id: MoveId) -> Option<Vec3> {
        let state = tick.character.moves.state(id);
        self.gravity(&state, tick.body.center, tick.body.time, tick.surroundings)
    }

    fn run_carry(&self, moves: &mut Moves, id: MoveId, frame: &RestFrame, time: f64) {
        let mut state = moves.state(id);
        self.carry(&mut state, frame, time);
        if let Some(encoded) = Encoded::new(&state) {
            moves.edit(id, |slot| slot.state = Some(encoded));
        }
    }
}

impl Moves {
    /// Calls [`Move::carry`] for each move that has a state.
    pub(in crate::motion) fn carry(&mut self, set: Option<&MoveSet>, frame: &RestFrame, time: f64) {
        for id in (0..SLOT_COUNT).map(MoveId::of_slot) {
            if self.slot(id).is_some_and(|slot| slot.state.is_some())
                && let Some(any_move) = find(set, id)
            {
                any_move.run_carry(self, id, frame, time);
            }
        }
    }
}

/// Returns the built-in move with this id, or the one in the game's `set`.
fn find(set: Option<&MoveSet>, id: MoveId) -> Option<&dyn AnyMove> {
    match id {
        MoveId::Custom(index) => set?.get(index),
        _ => builtin::find(id),
    }
}

/// Decodes a move's state, calls `method` with it, and stores it again. A state that does not fit
/// becomes the default one.
fn with_state<M: Move, T>(
    this: &M,
    tick: &mut Tick<'_>,
    id: MoveId,
    method: impl FnOnce(&M, &mut M::State, &mut MoveContext<'_, '_>) -> T,
) -> Result<T, Reason> {
    let mut state: M::State = tick.character.moves.state(id);
    let mut context = MoveContext::new(tick, id, this.limits().range);
    let result = method(this, &mut state, &mut context);

    let is_default = state == M::State::default();
    let encoded = if is_default {
        None
    } else {
        Encoded::new(&state)
    };
    tick.character.moves.edit(id, |slot| slot.state = encoded);
    if !is_default && encoded.is_none() {
        return Err(Reason::StateTooLarge);
    }
    Ok(result)
}

fn transition<M: Move>(this: &M, tick: &mut Tick<'_>, id: MoveId) {
    let dt = tick.dt;
    tick.character.moves.edit(id, |slot| {
        slot.cooldown = count_down(slot.cooldown, dt);
        slot.elapsed = slot.elapsed.map(|seconds| seconds + dt);
    });
    if let Some(elapsed) = tick.character.moves.elapsed(id) {
        if let Some(reason) = reason_to_end(this, tick, elapsed) {
            this.run_end(tick, id, reason);
        }
        return;
    }

    let button = this.button();
    let is_pressed = button.is_some_and(|button| tick.input.pressed.contains(button));
    let mut outcome = with_state(this, tick, id, M::idle);
    if outcome.is_ok() && (is_pressed || button.is_none()) {
        outcome = try_start(this, tick, id);
    }
    if let Err(reason) = outcome
        && (is_pressed || reason == Reason::StateTooLarge)
    {
        tick.events.push(Event::MoveRefused { id, reason });
    }
}

/// Returns the reason why an active move must end on this tick, if there is one.
fn reason_to_end<M: Move>(this: &M, tick: &Tick<'_>, elapsed: f32) -> Option<Reason> {
    let limits = this.limits();
    let character = &*tick.character;
    let is_power = this.role() == MoveRole::Gravity;
    // Adding half a tick ends the move on the tick that is nearest to its duration.
    let has_expired = |duration: f32| elapsed + tick.dt * 0.5 > duration;
    if is_stopped_by_knockdown(this, tick) && !is_power {
        Some(Reason::KnockedDown)
    } else if is_power && character.powers.active().is_some() {
        Some(Reason::Replaced)
    } else if is_power && tick.input.pressed.contains(Button::ResetGravity) {
        Some(Reason::Reset)
    } else if is_power && tick.is_in_refusing_area() {
        Some(Reason::Area)
    } else if limits.duration.is_some_and(has_expired) {
        Some(Reason::Duration)
    } else if limits.drain > 0.0 && character.powers.energy() <= 0.0 {
        Some(Reason::Energy)
    } else {
        None
    }
}

fn is_stopped_by_knockdown<M: Move>(this: &M, tick: &Tick<'_>) -> bool {
    tick.character.is_knocked_down() && !this.works_knocked_down()
}

/// Makes a move active, or returns the reason why it is refused.
fn try_start<M: Move>(this: &M, tick: &mut Tick<'_>, id: MoveId) -> Result<(), Reason> {
    let limits = this.limits();
    let role = this.role();
    if is_stopped_by_knockdown(this, tick) {
        return Err(Reason::KnockedDown);
    }
    if role == MoveRole::Gravity && tick.is_in_refusing_area() {
        return Err(Reason::Area);
    }
    if tick.character.moves.cooldown(id) > 0.0 {
        return Err(Reason::Cooldown);
    }
    if tick.character.powers.energy() * tick.settings.power_energy < limits.min_energy() {
        return Err(Reason::Energy);
    }
    if limits.range.is_some() {
        let context = MoveContext::new(tick, id, limits.range);
        context.aimed_surface().ok_or(Reason::NoSurface)?;
    }
    with_state(this, tick, id, M::start)??;

    tick.activate_move(id, role);
    tick.character
        .moves
        .edit(id, |slot| slot.cooldown = limits.cooldown);
    Ok(())
}

impl<'a> Tick<'a> {
    /// Runs the character's moves. Call it once the facing and the ground are up to date, and
    /// before the jump.
    ///
    /// Returns true if a move has advanced and turned the body for the whole tick. The controller
    /// then has nothing left to do but finish.
    pub(in crate::motion) fn run_moves(&mut self, controller: ControllerKind) -> bool {
        self.effects.controller = Some(controller);
        if controller == ControllerKind::Skater && self.character.moves.driver.is_some() {
            self.update_facing();
        }
        self.run_each_move();

        if self.effects.has_moved && self.input.pressed.contains(Button::Jump) {
            self.character.jump_buffer_timer = self.settings.jump_buffer;
        }
        if self.effects.has_moved && !self.effects.has_aligned {
            self.stand_upright();
        }
        if !matches!(controller, ControllerKind::Walker | ControllerKind::Hover) {
            self.character.heading_offset = 0.0;
        } else if !self.effects.has_faced {
            self.turn_body_to_face();
        }
        self.effects.has_moved
    }

    /// Starts, updates and ends the moves, with or without a controller.
    pub(in crate::motion) fn run_each_move(&mut self) {
        if std::mem::take(&mut self.character.moves.is_interrupted)
            && let Some(driver) = self.character.moves.driver
        {
            self.end_move(driver, Reason::Teleported);
        }
        for index in 0..self.surroundings.moves.map_or(0, MoveSet::len) {
            let id = MoveId::of_slot(index);
            if let Some(custom) = self.find_move(id) {
                custom.run_transitions(self, id);
            }
        }
        builtin::run_transitions(self);

        let mut drain = 0.0;
        if !self.character.moves.is_empty() {
            let driver = self.character.moves.driver;
            for index in 0..SLOT_COUNT {
                let id = MoveId::of_slot(index);
                if self.character.moves.is_slot_active(index) && Some(id) != driver {
                    drain += self.update_move(id);
                }
            }
            if let Some(driver) = driver {
                drain += self.update_move(driver);
            }
        }
        self.character.moves.drain = drain;
    }

    /// Starts the crouch without its button. It lasts until there is room to stand.
    pub(in crate::motion) fn start_crouched(&mut self) {
        self.character.height_override = Some(self.settings.crouched_height());
        if !self.character.moves.is_active(MoveId::Crouch) {
            self.activate_move(MoveId::Crouch, MoveRole::Modifier);
        }
    }

    /// Returns the gravity of the active move that replaces the field, if there is one.
    pub(in crate::motion) fn move_gravity(&self) -> Option<Vec3> {
        let id = self.character.moves.power?;
        self.find_move(id)?.run_gravity(self, id)
    }

    fn find_move(&self, id: MoveId) -> Option<&'a dyn AnyMove> {
        find(self.surroundings.moves, id)
    }

    /// Updates an active move, and returns its drain on the energy pool.
    fn update_move(&mut self, id: MoveId) -> f32 {
        let Some(active) = self.find_move(id) else {
            self.deactivate_move(id, Reason::Removed);
            return 0.0;
        };
        let drain = active.run_update(self, id);
        if self.character.moves.power == Some(id) {
            self.sample_gravity();
        }
        drain
    }

    fn end_move(&mut self, id: MoveId, reason: Reason) {
        match self.find_move(id) {
            Some(active) => active.run_end(self, id, reason),
            None => self.deactivate_move(id, reason),
        }
    }

    /// Ends any power, so that the field applies again.
    pub(super) fn reset_gravity(&mut self) {
        if let Some(power) = self.character.moves.power {
            self.end_move(power, Reason::Reset);
        }
        self.end_power(Reason::Reset);
        self.restart_under_new_gravity();
    }

    /// Ends whatever a move with this role replaces, and marks the move as active.
    fn activate_move(&mut self, id: MoveId, role: MoveRole) {
        let replaced = match role {
            MoveRole::Modifier => None,
            MoveRole::Driver => self.character.moves.driver,
            MoveRole::Gravity => self.character.moves.power,
        };
        if let Some(replaced) = replaced {
            self.end_move(replaced, Reason::Replaced);
        }
        match role {
            MoveRole::Modifier => {}
            MoveRole::Driver => self.character.moves.driver = Some(id),
            MoveRole::Gravity => {
                self.end_power(Reason::Replaced);
                self.character.moves.power = Some(id);
                self.follow_change_of_power();
            }
        }
        self.character
            .moves
            .edit(id, |slot| slot.elapsed = Some(0.0));
        self.events.push(Event::MoveStarted { id });
    }

    fn deactivate_move(&mut self, id: MoveId, reason: Reason) {
        let character = &mut *self.character;
        character.moves.edit(id, |slot| slot.elapsed = None);
        if character.moves.driver == Some(id) {
            character.moves.driver = None;
            let is_off_the_ground = character.ground.is_none() && character.vert.is_none();
            if is_off_the_ground && !character.is_knocked_down() {
                character.stance = Stance::Airborne;
            }
        }
        if character.moves.power == Some(id) {
            character.moves.power = None;
            self.follow_change_of_power();
        }
        self.events.push(Event::MoveEnded { id, reason });
    }

    /// Samples the new gravity, and leaves ground that has become too steep. The controller checked
    /// its ground before the moves ran.
    fn follow_change_of_power(&mut self) {
        self.restart_under_new_gravity();
        let ground = self.character.ground;
        if ground.is_some_and(|ground| !self.probe.is_walkable(ground.normal)) {
            self.leave_ground();
        }
    }
}
