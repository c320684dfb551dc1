//! Benchmarks the GPU against the CPU, and caches the result.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs};

use super::client::GpuWorker;
use super::protocol::RUNTIME_VARIABLE;
use crate::encoder::{Encoder, Output};
use crate::model::Model;
use crate::runtime::Provider;
use crate::vector::similarity;

/// The GPU's minimum speedup over all CPU threads.
const MIN_SPEEDUP: f32 = 1.5;
/// The GPU's vector must exceed this cosine similarity to the CPU's.
const MIN_COSINE: f32 = 0.95;
/// Drivers and hardware change, so a cached result expires.
const CACHE_TTL: Duration = Duration::from_hours(30 * 24);

/// Whether `worker` reproduces the vectors of `cpu`, `MIN_SPEEDUP` times as fast as `thread_count` threads.
pub(super) fn is_gpu_faster(worker: &mut GpuWorker, cpu: &Encoder, thread_count: usize) -> bool {
    let texts: Vec<Vec<u32>> =
        (0..32).map(|text| (0..128).map(|token| 5 + (text * 31 + token * 7) % 200).collect()).collect();
    // One text runs on one thread, which makes the timing least sensitive to system load.
    let run_on_cpu =
        |text: &Vec<u32>| measure_duration(|| cpu.encode(std::slice::from_ref(text), Output::Pooled).ok());
    let Some((expected, cpu_time)) =
        texts.iter().take(4).filter_map(run_on_cpu).reduce(|first, next| (first.0, first.1.min(next.1)))
    else {
        return false;
    };
    let time_limit = cpu_time.mul_f32(texts.len() as f32 / thread_count.max(1) as f32 / MIN_SPEEDUP);
    // Of two runs, the first includes compiling shaders.
    let mut meets_time_limit = |texts: &[Vec<u32>]| {
        (0..2)
            .map_while(|_| measure_duration(|| worker.encode(texts, Output::Pooled).ok()))
            .any(|(vectors, time)| time < time_limit && similarity(&vectors[0], &expected[0]) > MIN_COSINE)
    };
    // One text suffices to reject a software GPU, which would take half a minute for all of them.
    meets_time_limit(&texts[..1]) && meets_time_limit(&texts)
}

fn measure_duration<T>(operation: impl FnOnce() -> Option<T>) -> Option<(T, Duration)> {
    let start = Instant::now();
    operation().map(|result| (result, start.elapsed()))
}

/// The file that stores the fastest provider for one model and runtime. If it is missing or unreadable, the
/// benchmark runs again.
pub(super) struct BenchmarkCache(Option<PathBuf>);

impl BenchmarkCache {
    pub fn for_model(model: &Model) -> Self {
        let cache_key = format!("{} {:?}", model.id(), env::var_os(RUNTIME_VARIABLE));
        let directory = assets::get_cache_directory("devices").ok();
        let file_name = assets::compute_sha256(cache_key.as_bytes()).ok();
        Self(directory.zip(file_name).map(|(directory, file_name)| directory.join(file_name)))
    }

    pub fn read_provider(&self) -> Option<Provider> {
        let path = self.0.as_ref()?;
        let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        serde_json::from_slice(&fs::read(path).ok()?).ok().filter(|_| age < CACHE_TTL)
    }

    pub fn write_provider(&self, provider: Provider) {
        if let (Some(path), Ok(content)) = (&self.0, serde_json::to_vec(&provider)) {
            let _ = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
        }
    }
}
