/// What to tell someone whose machine offers no graphics adapter.
pub const NO_ADAPTER_ADVICE: &str = "Diorama needs a Vulkan, Metal or DirectX 12 driver. Install or update the \
    driver for your graphics card. On Debian and Ubuntu, `sudo apt install libvulkan1 mesa-vulkan-drivers` \
    also gives a software renderer that needs no card.";

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("No graphics adapter was found. {NO_ADAPTER_ADVICE}")]
    NoAdapter,
    #[error("The graphics adapter {adapter} cannot be used: {cause}. {NO_ADAPTER_ADVICE}")]
    Unusable { adapter: String, cause: String },
}

/// An open graphics device.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: wgpu::Adapter,
}

impl Gpu {
    /// Needs no display. Honours wgpu's environment variables, such as `WGPU_BACKEND`.
    pub fn headless() -> Result<Self, GpuError> {
        Self::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    /// Opens the fastest adapter that can present to `surface`, if one is given.
    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            force_fallback_adapter: false,
        };
        let adapter =
            pollster::block_on(instance.request_adapter(&options)).map_err(|_| GpuError::NoAdapter)?;
        let unusable = |cause| GpuError::Unusable { adapter: adapter.get_info().name, cause };
        let needed = wgpu::DownlevelFlags::VERTEX_STORAGE | wgpu::DownlevelFlags::CUBE_ARRAY_TEXTURES;
        if !adapter.get_downlevel_capabilities().flags.contains(needed) {
            return Err(unusable(
                "it lacks arrays of cube maps, or storage buffers in vertex shaders".into(),
            ));
        }
        let opened = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)));
        let (device, queue) = opened.map_err(|error| unusable(error.to_string()))?;
        Ok(Self { device, queue, adapter })
    }
}

/// What a [`Renderer`](crate::Renderer) asks of a device: timestamps if it has them, and buffers and textures
/// as large as the adapter allows.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor {
        label: Some("diorama"),
        required_features: adapter.features() & crate::timers::FEATURES,
        required_limits: adapter.limits(),
        ..Default::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_adapter_the_error_says_what_to_install() {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::empty();
        let error = Gpu::new(&wgpu::Instance::new(descriptor), None).unwrap_err();
        assert!(error.to_string().contains("mesa-vulkan-drivers"));
    }
}
