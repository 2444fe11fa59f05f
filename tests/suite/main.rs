//! The library through its public API, a module for each feature. One program, so that it links once.
#![forbid(unsafe_code)]

mod archetypes;
mod builder;
mod commands;
mod composing;
mod disabled;
mod entities;
mod events;
mod examples;
mod families;
mod hazards;
mod inspecting;
mod layers;
mod links;
mod lookup;
mod methods;
mod observers;
mod ordering;
mod project;
mod queries;
mod registry;
mod resources;
mod rules;
mod saves;
mod snapshots;
mod support;
mod systems;
mod template_files;
mod templates;
mod threads;
mod time;
mod tracking;
