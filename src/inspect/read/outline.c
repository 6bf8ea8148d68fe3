/* Decides which platform or device each row of a listing describes. */
#include "inspect/read/outline.h"

#include <string.h>

/* How far ahead a heading's platform is looked for. A bound keeps the reading linear. */
enum { SEARCH_LIMIT = 64 };

void outline_restart(Outline *outline)
{
    listings_offer(outline->listings, &outline->listing, outline->first_line);
    *outline = (Outline){outline->listings, outline->line, .first_line = outline->line};
}

bool outline_has_all_platforms(const Outline *outline)
{
    const Report *listing = &outline->listing;
    return listing->has_platform_count && listing->platforms.count >= listing->platform_count;
}

Properties *outline_platform_row(Outline *outline, const char *key, bool is_first)
{
    if (outline->phase != PHASE_HEADER)
        outline_restart(outline);
    if (is_first || outline->platform == NULL ||
        property_find(&outline->platform->properties, key) != NULL) {
        if (!listings_admit(outline->listings))
            return NULL;
        /* `clinfo --null-platform` describes one more than it announces. */
        outline->platform = outline_has_all_platforms(outline)
                                ? &outline->listing.null_platform
                                : report_add_platform(&outline->listing);
    }
    return &outline->platform->properties;
}

/* The listing goes on past this platform. If devices are missing, they fell into the last gap. */
static void leave_platform(Outline *outline)
{
    const Platform *platform = outline->platform;
    if (outline->has_gap && outline->device != NULL && platform != NULL &&
        platform->devices.count < platform->device_count) {
        Properties *properties = &outline->device->properties;
        while (properties->count > outline->rows_before_gap)
            property_remove(properties, properties->items[properties->count - 1].key);
    }
    outline->platform = NULL;
    outline->device = NULL;
    outline->is_offline = false;
    outline->has_gap = false;
}

/* The first unvisited platform of that name, else one without a name, else the count. */
static size_t find_unvisited(const Outline *outline, const char *name)
{
    const Report *listing = &outline->listing;
    size_t nameless = listing->platforms.count;
    for (size_t i = outline->visited;
         i < listing->platforms.count && i < outline->visited + SEARCH_LIMIT; i++) {
        const char *known = platform_name(&listing->platforms.items[i]);
        if (name == NULL || (known != NULL && strcmp(known, name) == 0))
            return i;
        if (known == NULL && nameless > i)
            nameless = i;
    }
    return nameless;
}

/* If the listing lacks its start, a platform without a header comes before the unvisited ones. */
static size_t insert_platform(Outline *outline)
{
    Report *listing = &outline->listing;
    size_t later_count = listing->platforms.count - outline->visited;
    report_add_platform(listing);
    if (listing->has_platform_count || later_count > SEARCH_LIMIT)
        return listing->platforms.count - 1;
    Platform *place = &listing->platforms.items[outline->visited];
    memmove(place + 1, place, later_count * sizeof *place);
    *place = (Platform){0};
    return outline->visited;
}

bool outline_start_devices(Outline *outline, const char *name)
{
    Report *listing = &outline->listing;
    leave_platform(outline);
    if (outline_has_all_platforms(outline) && outline->visited >= listing->platforms.count) {
        if (listing->null_platform.properties.count > 0 &&
            !listing->null_platform.has_device_count) {
            outline->platform = &listing->null_platform;
            outline->phase = PHASE_DEVICES;
            return true;
        }
        outline_restart(outline);
    }
    size_t index = find_unvisited(outline, name);
    if (index == listing->platforms.count && outline_has_all_platforms(outline))
        index = outline->visited;
    if (index == listing->platforms.count) {
        if (!listings_admit(outline->listings))
            return false;
        index = insert_platform(outline);
    }
    outline->phase = PHASE_DEVICES;
    outline->visited = index + 1;
    outline->platform = &listing->platforms.items[index];
    if (name != NULL && platform_name(outline->platform) == NULL)
        property_set_text(&outline->platform->properties, "CL_PLATFORM_NAME", name);
    return true;
}

bool outline_add_device(Outline *outline)
{
    const Platform *platform = outline->phase == PHASE_DEVICES ? outline->platform : NULL;
    bool is_full = platform != NULL && !outline->is_offline && platform->has_device_count &&
                   platform->devices.count >= platform->device_count;
    if (is_full && !outline->has_gap)
        outline_restart(outline);
    if ((platform == NULL || is_full) && !outline_start_devices(outline, NULL))
        return false;
    if (!listings_admit(outline->listings))
        return false;
    outline->device = devices_add(outline->is_offline ? &outline->platform->offline_devices
                                                      : &outline->platform->devices);
    outline->has_gap = false;
    return true;
}

void outline_note_gap(Outline *outline)
{
    outline->has_gap = true;
    outline->rows_before_gap = outline->device != NULL ? outline->device->properties.count : 0;
}

void outline_start_trailer(Outline *outline)
{
    leave_platform(outline);
    outline->phase = PHASE_TRAILER;
}
