use anydown::glam::Vec3;
use anydown::motion::{Button, ControllerKind, Input};
use hullfall_sim::heist::Acts;
use hullfall_sim::{Order, Sight};
use serde::{Deserialize, Serialize};

/// The bit of each button on the wire.
pub(crate) const BUTTONS: [Button; 10] = [
    Button::Jump,
    Button::Sprint,
    Button::Dodge,
    Button::Directional,
    Button::Plane,
    Button::Tether,
    Button::Flip,
    Button::SurfaceRun,
    Button::ResetGravity,
    Button::Transfer,
];
pub(crate) const CONTROLLERS: [ControllerKind; 3] = [
    ControllerKind::Walker,
    ControllerKind::Hover,
    ControllerKind::Skater,
];

/// What a player can press that is the game's, and not a controller's. Each is its own bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hand {
    /// Works, takes, revives.
    Use = 1 << 10,
    /// Strikes a blow.
    Melee = 1 << 11,
    /// Changes the magazine. In the sandbox, goes back to the checkpoint.
    Reload = 1 << 15,
    /// Fires along the aim, or throws. In the sandbox, shoves.
    Fire = 1 << 13,
    /// Marks what is aimed at.
    Ping = 1 << 14,
    /// Takes the next weapon.
    Swap = 1 << 12,
}

impl Hand {
    /// Every one.
    pub const ALL: [Self; 6] = [
        Self::Use,
        Self::Melee,
        Self::Reload,
        Self::Fire,
        Self::Ping,
        Self::Swap,
    ];
}

/// The mask of `button` in [`Controls`].
pub(crate) fn bit_of(button: Button) -> u16 {
    BUTTONS
        .iter()
        .position(|&known| known == button)
        .map_or(0, |index| 1 << index)
}

/// All that a client can say about one tick. It is made of whole numbers, so that no value of it
/// is out of range or not a number, and so that both ends round it alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    pub(crate) movement: [i8; 2],
    /// Tenths of a degree a second.
    pub(crate) turn: i16,
    pub(crate) heading: Option<[i16; 3]>,
    pub(crate) aim: Option<[i16; 3]>,
    pub(crate) held: u16,
    pub(crate) pressed: u16,
    /// One more than the index of a controller to change to; zero for no change.
    pub(crate) change_to: u8,
    /// How far in the past the client was showing everyone else.
    pub(crate) ticks_ago: u8,
}

fn pack(direction: Vec3) -> Option<[i16; 3]> {
    direction
        .try_normalize()
        .map(|unit| unit.to_array().map(|part| (part * 8191.0).round() as i16))
}

fn unpack(direction: [i16; 3]) -> Vec3 {
    Vec3::from_array(direction.map(f32::from))
}

impl From<Input> for Controls {
    fn from(input: Input) -> Self {
        let bits = |has: &dyn Fn(Button) -> bool| {
            BUTTONS
                .iter()
                .rev()
                .fold(0, |bits, &button| bits << 1 | u16::from(has(button)))
        };
        Self {
            movement: input
                .movement
                .clamp_length_max(1.0)
                .to_array()
                .map(|part| (part * 127.0).round() as i8),
            turn: (input.turn * 10.0) as i16,
            heading: input.heading.and_then(pack),
            aim: input.aim.and_then(pack),
            held: bits(&|button| input.held.contains(button)),
            pressed: bits(&|button| input.pressed.contains(button)),
            ..Self::default()
        }
    }
}

impl Controls {
    /// With `hand` down if it `is_held`, and going down in this tick if it `is_pressed`.
    #[must_use]
    pub fn with(self, hand: Hand, is_held: bool, is_pressed: bool) -> Self {
        let bit = |is_so: bool| if is_so { hand as u16 } else { 0 };
        Self {
            held: self.held | bit(is_held),
            pressed: self.pressed | bit(is_pressed),
            ..self
        }
    }

    /// With a tap of `hand`.
    #[must_use]
    pub fn tap(self, hand: Hand) -> Self {
        self.with(hand, false, true)
    }

    /// With a change of controller.
    #[must_use]
    pub fn change_to(self, controller: ControllerKind) -> Self {
        Self {
            change_to: CONTROLLERS
                .iter()
                .position(|&known| known == controller)
                .map_or(0, |index| index as u8 + 1),
            ..self
        }
    }

    /// For the next tick, if the player changes nothing.
    pub(crate) fn continued(self) -> Self {
        Self {
            pressed: 0,
            change_to: 0,
            ..self
        }
    }

    /// With the presses of `earlier` too, which have had no tick yet.
    pub(crate) fn after(self, earlier: Self) -> Self {
        let aimed = if self.pressed == 0 && earlier.pressed != 0 {
            earlier
        } else {
            self
        };
        let change_to = if self.change_to == 0 {
            earlier.change_to
        } else {
            self.change_to
        };
        Self {
            pressed: self.pressed | earlier.pressed,
            change_to,
            aim: aimed.aim,
            ticks_ago: aimed.ticks_ago,
            ..self
        }
    }

    /// Whether dodge is pressed, and the rest without that press.
    pub(crate) fn split_dodge(self) -> (bool, Self) {
        let dodge = Self::from(Input::default().press(Button::Dodge)).pressed;
        (
            self.pressed & dodge != 0,
            Self {
                pressed: self.pressed & !dodge,
                ..self
            },
        )
    }

    /// As it is sent: the aim and the view's delay mean something only with a press, or the trigger down.
    pub(crate) fn stamped(self, ticks_ago: u8) -> Self {
        if self.pressed == 0 && self.held & Hand::Fire as u16 == 0 {
            Self {
                aim: None,
                ticks_ago: 0,
                ..self
            }
        } else {
            Self { ticks_ago, ..self }
        }
    }

    pub(crate) fn input(self) -> Input {
        let mut input = Input::default()
            .moving(self.movement.map(|part| f32::from(part) / 127.0))
            .turning(f32::from(self.turn) / 10.0);
        (input.heading, input.aim) = (self.heading.map(unpack), self.aim.map(unpack));
        for (bit, button) in BUTTONS.into_iter().enumerate() {
            input.held.set(button, self.held >> bit & 1 == 1);
            input.pressed.set(button, self.pressed >> bit & 1 == 1);
        }
        input
    }

    pub(crate) fn controller(self) -> Option<ControllerKind> {
        CONTROLLERS
            .get(usize::from(self.change_to).checked_sub(1)?)
            .copied()
    }

    pub(crate) fn acts(self) -> Acts {
        let is_pressed = |hand: Hand| self.pressed & hand as u16 != 0;
        let is_down = |hand: Hand| (self.held | self.pressed) & hand as u16 != 0;
        Acts {
            aim: self.aim.and_then(|aim| unpack(aim).try_normalize()),
            ticks_ago: self.ticks_ago,
            fires: is_down(Hand::Fire),
            uses: is_down(Hand::Use),
            began_using: is_pressed(Hand::Use),
            strikes: is_pressed(Hand::Melee),
            reloads: is_pressed(Hand::Reload),
            swaps: is_pressed(Hand::Swap),
        }
    }

    /// The game obeys those that have a meaning in what is being played.
    pub(crate) fn orders(self) -> impl Iterator<Item = Order> {
        let sight = self.aim.map(|aim| Sight {
            aim: unpack(aim),
            ticks_ago: self.ticks_ago,
        });
        let when =
            |hand: Hand, order: Option<Order>| order.filter(|_| self.pressed & hand as u16 != 0);
        [
            self.controller().map(Order::Use),
            when(Hand::Reload, Some(Order::Respawn)),
            Some(Order::Play(self.input())),
            Some(Order::Act(self.acts())),
            when(Hand::Fire, sight.map(Order::Shoot)),
            when(Hand::Ping, sight.map(Order::Ping)),
        ]
        .into_iter()
        .flatten()
    }
}
