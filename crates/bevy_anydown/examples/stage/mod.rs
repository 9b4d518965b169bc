//! The setup that the larger examples share: a sky, a sun, a player, and capsule models.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_anydown::{FollowCamera, Player};

#[derive(SystemParam)]
pub(crate) struct Stage<'w, 's> {
    pub(crate) commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Stage<'_, '_> {
    /// Returns a character's model, with its origin at its feet.
    pub(crate) fn capsule(&mut self, color: Color) -> impl Bundle + use<> {
        let capsule = Capsule3d::new(0.3, 1.2)
            .mesh()
            .build()
            .translated_by(Vec3::Y * 0.9);
        (
            Mesh3d(self.meshes.add(capsule)),
            MeshMaterial3d(self.materials.add(color)),
        )
    }

    /// Spawns the lights, and a player at `feet` with a camera.
    pub(crate) fn spawn_player_and_lights(&mut self, feet: Vec3) {
        self.commands
            .insert_resource(ClearColor(Color::srgb(0.03, 0.04, 0.12)));
        self.commands.insert_resource(GlobalAmbientLight {
            brightness: 500.0,
            ..default()
        });
        self.commands.spawn((
            DirectionalLight::default(),
            Transform::from_xyz(1.0, 2.0, 1.5).looking_at(Vec3::ZERO, Vec3::Y),
        ));
        let model = self.capsule(Color::srgb(1.0, 0.5, 0.2));
        let player = self
            .commands
            .spawn((Player, model, Transform::from_translation(feet)))
            .id();
        self.commands
            .spawn((Camera3d::default(), FollowCamera::new(player)));
    }
}
