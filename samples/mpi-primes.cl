/* Each work-item tries the divisors of one number. The host's offset makes the global id that
 * number, so every rank runs the same kernel on its own range. */
kernel void count_primes(global uint *count)
{
    uint number = get_global_id(0);
    if (number < 2 || (number > 2 && number % 2 == 0))
        return;
    for (uint divisor = 3; divisor * divisor <= number; divisor += 2)
        if (number % divisor == 0)
            return;
    atomic_inc(count);
}
