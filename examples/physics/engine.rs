//! What an engine would export: a plugin, a stage, components, and a parameter for ray casts. Rapier stays private.

use ecs_core::prelude::*;
pub use rapier2d::math::{Pose, Vector};
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, QueryFilter, Ray, RigidBodyBuilder, RigidBodyHandle};

const RATE: f64 = 60.0;

#[derive(Stage)]
#[stage(after = First, before = Update, rate = RATE)]
pub struct Physics;

/// A system of the `Physics` stage goes `after` this to see what the step has done.
#[derive(SystemSet)]
pub struct Solver;

pub struct PhysicsPlugin;

impl Plugin for PhysicsPlugin {
    fn build(&self, builder: ScheduleBuilder, world: &mut World) -> ScheduleBuilder {
        world.insert_resource(Simulation(PhysicsWorld::new()));
        builder.discover(module_path!())
    }
}

#[derive(Resource)]
struct Simulation(PhysicsWorld);

/// How many bodies and colliders rapier holds.
pub fn handles(world: &World) -> (usize, usize) {
    world.resource().map_or((0, 0), |Simulation(rapier)| (rapier.bodies.len(), rapier.colliders.len()))
}

#[derive(Clone, Copy)]
pub enum Shape {
    Ball { radius: f32 },
    Block { size: Vector },
}

/// Immutable, so that every change is an `insert`, which the hooks below hear of.
#[derive(Component)]
#[component(immutable)]
#[required(Handle = default, Track = default, Drawn = default)]
pub struct Body {
    pub shape: Shape,
    pub start: Pose,
    pub is_fixed: bool,
}

#[derive(Component, Default)]
struct Handle(RigidBodyHandle);

/// Where the last two steps left a body.
#[derive(Component, Default)]
pub struct Track {
    before: Pose,
    pub now: Pose,
}

/// Where to draw a body in this frame.
#[derive(Component, Default)]
pub struct Drawn(pub Pose);

/// These run once for each value. `on_added` and `on_removed` would miss a body that is put in the place of another.
#[behaviour]
impl Body {
    fn on_insert(&self, entity: Entity, handle: &mut Handle, track: &mut Track, mut simulation: ResMut<Simulation>) {
        let body = if self.is_fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let collider = match self.shape {
            Shape::Ball { radius } => ColliderBuilder::ball(radius).restitution(0.8),
            Shape::Block { size } => ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0),
        };
        (handle.0, _) = simulation.0.insert(body.pose(self.start), collider.user_data(entity.to_bits().into()));
        *track = Track { before: self.start, now: self.start };
    }

    fn on_discard(&self, handle: &Handle, mut simulation: ResMut<Simulation>) {
        simulation.0.remove_body(handle.0);
    }
}

#[system(stage = Physics, set = Solver)]
fn step(mut simulation: ResMut<Simulation>, time: Res<Time>) {
    simulation.0.integration_parameters.dt = time.delta_secs();
    simulation.0.step();
}

#[system(stage = Physics, set = Solver, after = step, filter = With<Body>)]
fn follow(track: &mut Track, handle: &Handle, simulation: Res<Simulation>) {
    *track = Track { before: track.now, now: *simulation.0.bodies[handle.0].position() };
}

/// Frames and steps do not keep time with each other, so drawing the last step would stutter.
#[system(stage = Last)]
fn blend(drawn: &mut Drawn, track: &Track, time: Res<Time>) {
    drawn.0 = track.before.lerp(&track.now, time.overstep(RATE));
}

/// Casts rays at the bodies as the last step left them.
#[derive(SystemParam)]
pub struct Rays<'w> {
    simulation: Res<'w, Simulation>,
}

impl Rays<'_> {
    /// The first body on the line from `from` to `to`, and where the line meets it.
    pub fn cast(&self, from: Vector, to: Vector) -> Option<(Entity, Vector)> {
        let (rapier, ray) = (&self.simulation.0, Ray::new(from, to - from));
        let (collider, share) = rapier.cast_ray(&ray, 1.0, true, QueryFilter::default())?;
        Some((Entity::from_bits(rapier.colliders[collider].user_data as u64)?, ray.point_at(share)))
    }
}
