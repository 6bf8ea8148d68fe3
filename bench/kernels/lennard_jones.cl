// Forces between atoms within a cut-off, from a neighbour list, in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void lennard_jones(__global const double4 *positions, __global const int *neighbours,
                            __global double4 *forces, int atoms, int neighbour_count,
                            double cutoff_squared)
{
    int i = get_global_id(0);
    if (i >= atoms)
        return;
    double4 self = positions[i], force = 0.0;
    for (int k = 0; k < neighbour_count; k++) {
        double4 other = positions[neighbours[k * atoms + i]];
        double dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z;
        double squared = dx * dx + dy * dy + dz * dz;
        if (squared < cutoff_squared) {
            double inverse2 = 1.0 / squared;
            double inverse6 = inverse2 * inverse2 * inverse2;
            double strength = inverse2 * inverse6 * (48.0 * inverse6 - 24.0);
            force.x += dx * strength;
            force.y += dy * strength;
            force.z += dz * strength;
        }
    }
    forces[i] = force;
}
