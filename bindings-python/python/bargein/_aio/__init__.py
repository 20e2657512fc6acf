"""What any host of a `Session` needs on asyncio, whatever its framework."""
