toolcast_runtime::include_tools!();
