//! The commands, run as users and build systems run them.

mod allocation;
mod build_systems;
mod closures;
mod code_generation;
mod code_size;
mod debugging;
mod diagnostics;
mod faults;
mod fir_commands;
mod floating_point;
mod front_end_line;
mod help;
mod installing;
mod link_reports;
mod linking;
mod ordinary_files;
mod other_makers;
mod outputs;
mod parts;
mod plugin;
mod preprocessing;
mod quad;
mod readme;
mod response_files;
mod sandbox;
mod surroundings;
