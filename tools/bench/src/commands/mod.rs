//! The subcommands of `bench`.

pub mod accuracy;
pub mod api;
pub mod cold_start;
mod microbenchmarks;
pub mod run;
pub mod scaling;
pub mod threads;
