/* Packets leave a pipe in no fixed order, so each carries its place. */
kernel void produce(global const uint *values, write_only pipe uint2 packets)
{
    uint place = get_global_id(0);
    uint2 packet = (uint2)(place, values[place]);
    write_pipe(packets, &packet);
}

kernel void consume(read_only pipe uint2 packets, global uint *values)
{
    uint2 packet;
    if (read_pipe(packets, &packet) == 0)
        values[packet.x] = packet.y;
}
