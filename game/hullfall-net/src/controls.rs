//! A player's input for one tick, quantized for the wire.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, ControllerKind, Input, Stance};
use anydown::vehicle::Fleet;
use hullfall_sim::heist::HeistInput;
use hullfall_sim::{AimRay, CommandKind};
use serde::{Deserialize, Serialize};

use crate::protocol::PackedControls;

/// The movement buttons, each with its bit on the wire. [`GameButton`] has bits 11 to 16.
pub(crate) const BUTTONS: [(Button, u32); 14] = [
    (Button::Jump, 0),
    (Button::Sprint, 1),
    (Button::Dodge, 2),
    (Button::Directional, 3),
    (Button::Plane, 4),
    (Button::Tether, 5),
    (Button::Flip, 6),
    (Button::SurfaceRun, 7),
    (Button::ResetGravity, 8),
    (Button::Transfer, 9),
    (Button::Crouch, 10),
    (Button::Mount, 17),
    (Button::Brake, 18),
    (Button::Rotate, 19),
];
/// The controllers, in the order of their codes on the wire.
pub(crate) const CONTROLLERS: [ControllerKind; 3] = [
    ControllerKind::Walker,
    ControllerKind::Hover,
    ControllerKind::Skater,
];

/// The value that stands for full speed along a movement axis.
const MOVEMENT_SCALE: f32 = i8::MAX as f32;
/// The value that stands for a turn of one degree a second.
const TURN_SCALE: f32 = 10.0;
/// The value that stands for 1 in a component of a direction. Postcard fits it in two bytes.
const DIRECTION_SCALE: f32 = 8191.0;

/// A button that belongs to the game instead of a movement controller. Each variant's value is its
/// mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameButton {
    /// Operates something, picks it up, or revives a teammate.
    Use = 1 << 11,
    /// Makes a melee attack.
    Melee = 1 << 12,
    /// Reloads the weapon. In the sandbox, it returns the player to the checkpoint.
    Reload = 1 << 15,
    /// Fires or throws along the aim. In the sandbox, it shoves the target.
    Fire = 1 << 13,
    /// Marks the target for everyone.
    Ping = 1 << 14,
    /// Switches to the next weapon.
    Swap = 1 << 16,
}

impl GameButton {
    /// Every game button.
    pub const ALL: [Self; 6] = [
        Self::Use,
        Self::Melee,
        Self::Reload,
        Self::Fire,
        Self::Ping,
        Self::Swap,
    ];

    pub(crate) fn mask(self) -> u32 {
        self as u32
    }
}

/// Returns the mask of a movement button in [`Controls`].
pub(crate) fn button_mask(button: Button) -> u32 {
    BUTTONS
        .iter()
        .find(|&&(other, _)| other == button)
        .map_or(0, |(_, bit)| 1 << bit)
}

/// Returns whether the aim moves `character` even when no button is pressed.
pub(crate) fn steers_by_aim(character: &Character) -> bool {
    matches!(character.stance, Stance::Swimming | Stance::Seated)
}

/// A player's input for one tick.
///
/// It holds only integers, so that no value can be out of range or NaN, and so that the client and
/// the host round the input alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "PackedControls", into = "PackedControls")]
pub struct Controls {
    pub(crate) movement: [i8; 2],
    /// The rate of turn, in tenths of a degree a second.
    pub(crate) turn: i16,
    pub(crate) heading: Option<[i16; 3]>,
    pub(crate) aim: Option<[i16; 3]>,
    /// A mask of the buttons that are down.
    pub(crate) held: u32,
    /// A mask of the buttons that went down in this tick.
    pub(crate) pressed: u32,
    /// One more than the index of the controller to change to, or zero for no change.
    pub(crate) change_to: u8,
    /// How many ticks in the past the client was drawing everyone else. Lag compensation rewinds by
    /// this much.
    pub(crate) ticks_ago: u8,
    /// The index of the vehicle in whose frame `heading` and `aim` are given, if they are not in the
    /// world's. A passenger then walks and shoots as they meant to, however the pilot has turned.
    pub(crate) aboard: Option<u8>,
}

fn quantize_direction(direction: Vec3) -> Option<[i16; 3]> {
    let unit = direction.try_normalize()?.to_array();
    Some(unit.map(|value| (value * DIRECTION_SCALE).round() as i16))
}

/// Returns a vector along the quantized direction. It is not normalized.
fn dequantize_direction(direction: [i16; 3]) -> Vec3 {
    Vec3::from_array(direction.map(f32::from))
}

impl From<Input> for Controls {
    fn from(input: Input) -> Self {
        let movement = input.movement.clamp_length_max(1.0).to_array();
        let mut controls = Self {
            movement: movement.map(|value| (value * MOVEMENT_SCALE).round() as i8),
            turn: (input.turn * TURN_SCALE) as i16,
            heading: input.heading.and_then(quantize_direction),
            aim: input.aim.and_then(quantize_direction),
            ..Self::default()
        };
        for (button, bit) in BUTTONS {
            controls.held |= u32::from(input.held.contains(button)) << bit;
            controls.pressed |= u32::from(input.pressed.contains(button)) << bit;
        }
        controls
    }
}

impl Controls {
    /// Returns these controls with `button` down if it `is_held`, and going down in this tick if it
    /// `is_pressed`.
    #[must_use]
    pub fn with(mut self, button: GameButton, is_held: bool, is_pressed: bool) -> Self {
        if is_held {
            self.held |= button.mask();
        }
        if is_pressed {
            self.pressed |= button.mask();
        }
        self
    }

    /// Returns these controls with `button` pressed and released within the tick.
    #[must_use]
    pub fn tap(self, button: GameButton) -> Self {
        self.with(button, false, true)
    }

    /// Returns these controls with a request to change to `controller`.
    #[must_use]
    pub fn change_to(self, controller: ControllerKind) -> Self {
        let index = CONTROLLERS.iter().position(|&other| other == controller);
        Self {
            change_to: index.map_or(0, |index| index as u8 + 1),
            ..self
        }
    }

    /// Returns the controls of the next tick, if the player changes nothing.
    pub(crate) fn continued(self) -> Self {
        Self {
            pressed: 0,
            change_to: 0,
            ..self
        }
    }

    /// Adds the presses of `pending`, which no tick has run yet. If only `pending` has presses, its
    /// aim is used.
    pub(crate) fn with_presses_of(mut self, pending: Self) -> Self {
        if self.pressed == 0 && pending.pressed != 0 {
            self.aim = pending.aim;
            self.ticks_ago = pending.ticks_ago;
        }
        if self.change_to == 0 {
            self.change_to = pending.change_to;
        }
        self.pressed |= pending.pressed;
        self
    }

    /// Removes a press of the dodge button, and returns whether there was one.
    pub(crate) fn take_dodge(&mut self) -> bool {
        let mask = button_mask(Button::Dodge);
        let was_pressed = self.pressed & mask != 0;
        self.pressed &= !mask;
        was_pressed
    }

    /// Returns the controls to run and to send for the player's predicted `character`, stamped with
    /// the view's delay for lag compensation.
    ///
    /// The delay matters only with a press or with the trigger held, and so does the aim unless the
    /// character steers by it. What does not matter is cleared, so that consecutive ticks are equal
    /// and take less room.
    pub(crate) fn for_sending(mut self, character: &Character, ticks_ago: u8) -> Self {
        let is_acting = self.pressed != 0 || self.is_down(GameButton::Fire);
        self.ticks_ago = if is_acting { ticks_ago } else { 0 };
        if !is_acting && !steers_by_aim(character) {
            self.aim = None;
        }
        self
    }

    fn turned(self, rotation: Quat) -> Self {
        let turn = |direction| quantize_direction(rotation * dequantize_direction(direction));
        Self {
            heading: self.heading.and_then(turn),
            aim: self.aim.and_then(turn),
            ..self
        }
    }

    /// Converts the directions from the world to the vehicle at `index`, which has this `rotation`.
    pub(crate) fn aboard(self, index: u8, rotation: Quat) -> Self {
        Self {
            aboard: Some(index),
            ..self.turned(rotation.conjugate())
        }
    }

    /// Converts the directions to the world, for a tick that begins with the vehicles of `fleet`.
    pub(crate) fn in_world(mut self, fleet: &Fleet) -> Self {
        let index = self.aboard.take();
        match index.and_then(|index| fleet.states().get(usize::from(index))) {
            Some(vehicle) => self.turned(vehicle.pose.rotation),
            None => self,
        }
    }

    pub(crate) fn is_pressed(self, button: GameButton) -> bool {
        self.pressed & button.mask() != 0
    }

    fn is_down(self, button: GameButton) -> bool {
        (self.held | self.pressed) & button.mask() != 0
    }

    /// Returns the part of the controls that the movement controller reads.
    pub(crate) fn input(self) -> Input {
        let mut input = Input::default()
            .moving(self.movement.map(|value| f32::from(value) / MOVEMENT_SCALE))
            .turning(f32::from(self.turn) / TURN_SCALE);
        input.heading = self.heading.map(dequantize_direction);
        input.aim = self.aim.map(dequantize_direction);
        for (button, bit) in BUTTONS {
            input.held.set(button, self.held & (1 << bit) != 0);
            input.pressed.set(button, self.pressed & (1 << bit) != 0);
        }
        input
    }

    /// Returns the controller that the player asks to change to.
    pub(crate) fn controller(self) -> Option<ControllerKind> {
        let index = usize::from(self.change_to).checked_sub(1)?;
        CONTROLLERS.get(index).copied()
    }

    /// Returns the part of the controls that a heist reads.
    pub(crate) fn heist_input(self) -> HeistInput {
        HeistInput {
            aim: self
                .aim
                .and_then(|aim| dequantize_direction(aim).try_normalize()),
            ticks_ago: self.ticks_ago,
            fire_held: self.is_down(GameButton::Fire),
            use_held: self.is_down(GameButton::Use),
            use_pressed: self.is_pressed(GameButton::Use),
            melee_pressed: self.is_pressed(GameButton::Melee),
            reload_pressed: self.is_pressed(GameButton::Reload),
            swap_pressed: self.is_pressed(GameButton::Swap),
        }
    }

    /// Returns the commands for both a heist and the sandbox. The game ignores those of the other
    /// mode.
    pub(crate) fn commands(self) -> Vec<CommandKind> {
        let mut commands = Vec::new();
        if let Some(controller) = self.controller() {
            commands.push(CommandKind::SetController(controller));
        }
        if self.is_pressed(GameButton::Reload) {
            commands.push(CommandKind::Respawn);
        }
        commands.push(CommandKind::Input(self.input()));
        commands.push(CommandKind::HeistInput(self.heist_input()));
        if let Some(aim) = self.aim {
            let ray = AimRay {
                direction: dequantize_direction(aim),
                ticks_ago: self.ticks_ago,
            };
            if self.is_pressed(GameButton::Fire) {
                commands.push(CommandKind::Shoot(ray));
            }
            if self.is_pressed(GameButton::Ping) {
                commands.push(CommandKind::Ping(ray));
            }
        }
        commands
    }
}
