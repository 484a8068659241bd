//! How long the GPU spends on each pass.

use std::time::Duration;

use wgpu::{BufferUsages, CommandEncoder, Device, Features, Queue};

use crate::buffer::empty_buffer;
use crate::capture::read_buffer;

pub(crate) const FEATURES: Features =
    Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
/// Enough for every pass of a dozen cameras.
const MOST_MARKS: u32 = 64;

/// Does nothing until it is turned on.
#[derive(Default)]
pub(crate) struct Timers {
    queries: Option<wgpu::QuerySet>,
    /// The pass that ends at each mark; `None` where one only starts.
    marks: Vec<Option<&'static str>>,
}

impl Timers {
    pub fn turn(&mut self, device: &Device, is_on: bool) {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: MOST_MARKS };
        if self.queries.is_some() != is_on {
            let is_offered = device.features().contains(FEATURES);
            *self = Self {
                queries: (is_on && is_offered).then(|| device.create_query_set(&descriptor)),
                marks: Vec::new(),
            };
        }
    }

    pub fn clear(&mut self) {
        self.marks.clear();
    }

    pub fn start(&mut self, encoder: &mut CommandEncoder) {
        self.mark(None, encoder);
    }

    pub fn end(&mut self, pass: &'static str, encoder: &mut CommandEncoder) {
        self.mark(Some(pass), encoder);
    }

    /// Waits for the GPU. Passes of the same name are added up.
    pub fn read(&self, device: &Device, queue: &Queue) -> Vec<(&'static str, Duration)> {
        let Some(queries) = self.queries.as_ref().filter(|_| !self.marks.is_empty()) else {
            return Vec::new();
        };
        let size = self.marks.len() as u64 * u64::from(wgpu::QUERY_SIZE);
        let resolved = empty_buffer(device, size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let readable = empty_buffer(device, size, BufferUsages::MAP_READ);
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(queries, 0..self.marks.len() as u32, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
        queue.submit([encoder.finish()]);

        let ticks =
            read_buffer(device, &readable, bytemuck::pod_collect_to_vec::<u8, u64>).unwrap_or_default();
        let mut times: Vec<(&str, Duration)> = Vec::new();
        for (pair, pass) in
            ticks.windows(2).zip(&self.marks[1..]).filter_map(|(pair, pass)| Some((pair, (*pass)?)))
        {
            let nanoseconds =
                pair[1].saturating_sub(pair[0]) as f64 * f64::from(queue.get_timestamp_period());
            let time = Duration::from_nanos(nanoseconds as u64);
            match times.iter_mut().find(|(name, _)| *name == pass) {
                Some((_, sum)) => *sum += time,
                None => times.push((pass, time)),
            }
        }
        times
    }

    fn mark(&mut self, pass: Option<&'static str>, encoder: &mut CommandEncoder) {
        if let Some(queries) = self.queries.as_ref().filter(|_| self.marks.len() < MOST_MARKS as usize) {
            encoder.write_timestamp(queries, self.marks.len() as u32);
            self.marks.push(pass);
        }
    }
}
