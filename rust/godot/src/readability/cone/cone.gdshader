// Paints the floor wherever a target's chest would be in view, less what walls hide. Its first lines are in mod.rs.

const int DIRECTIONS = 256;
// Blending in linear light, as the other renderers do, makes a faint wash much brighter.
#if defined(IN_2D) || CURRENT_RENDERER == RENDERER_COMPATIBILITY
const float WASH = 1.3;
#else
const float WASH = 0.5;
#endif

uniform int state;
uniform vec4 color : source_color;
// The eye's right, up and forward.
uniform mat3 axes;
// The range, the close range, and half of the cone's width and height in radians.
uniform vec4 view;
// The corner of the eye's range and half its width, the close range behind, and the limit that a disguise sets.
uniform vec4 options;
// How far the chest is above the eye.
uniform float rise;
// Where the walls were measured from, as seen from the eye.
uniform vec2 walls_origin;
// For each direction, sight reaches x, and again from y to z.
uniform vec4 walls[256];

// In 2D, the metres from its middle to its edge.
uniform float radius;

varying vec2 ground;

void vertex() {
#ifdef IN_2D
	ground = VERTEX * radius;
#else
	ground = (mat3(MODEL_MATRIX) * VERTEX).xz;
#endif
}

// Each of these is the distance inside an edge, and negative outside it.

float inside_cone(vec3 offset, float range, float half_width) {
	vec3 seen = offset * axes;
	float level = length(seen.xz);
	float across = half_width > 3.14 ? 1000.0 : (half_width - atan(abs(seen.x), seen.z)) * level;
	float upright = view.w > 1.57 ? 1000.0 : (view.w - atan(abs(seen.y), level)) * length(seen);
	return min(min(across, upright), range - length(offset));
}

float inside_close_range(vec3 offset) {
	float ahead = (offset * axes).z;
	return max(min(view.y - length(offset), ahead), options.z - length(offset));
}

float inside_walls(vec2 offset) {
	float turn = (atan(offset.y, offset.x) / TAU + 1.0) * float(DIRECTIONS);
	vec3 before = walls[int(turn) % DIRECTIONS].xyz;
	vec3 after = walls[(int(turn) + 1) % DIRECTIONS].xyz;
	vec3 reach = mix(before, after, fract(turn));
	// Across a corner there is no wall to follow.
	vec3 gap = abs(before - after);
	if (max(gap.x, max(gap.y, gap.z)) > 0.15 * reach.z) {
		reach = fract(turn) < 0.5 ? before : after;
	}
	float away = length(offset);
	return max(reach.x - away, min(away - reach.y, reach.z - away));
}

float stripes(float along, float width, float soft) {
	return 1.0 - smoothstep(width - soft, width + soft, abs(fract(along) - 0.5));
}

void fragment() {
	vec3 offset = vec3(ground.x, rise, ground.y);
	float soft = length(fwidth(ground)) * 0.6;
	float unfooled = options.w - length(offset);
	float direct = min(max(inside_cone(offset, view.x, view.z), inside_close_range(offset)), unfooled);
	float corner = min(inside_cone(offset, options.x, options.y), unfooled);
	float inside = direct > 0.0 ? direct : max(direct, corner);
	float shown = smoothstep(-soft, soft, min(max(direct, corner), inside_walls(ground - walls_origin)));
	shown *= mix(0.5, 1.0, smoothstep(-soft, soft, direct));

	float rim_width = state == 2 ? 0.14 : 0.05;
	float rim = 1.0 - smoothstep(rim_width - soft, rim_width + soft, inside);
	float wash = 0.045 + 0.07 * exp(-1.5 * max(inside, 0.0));
	if (state == 1) {
		wash += 0.16 * stripes(length(ground), 0.05, soft);
	} else if (state == 2) {
		wash += 0.1;
	} else if (state == 3) {
		wash += 0.12 * stripes(atan(ground.y, ground.x) / TAU * 40.0, 0.14, 6.4 * soft / length(ground));
	}
	float alpha = clamp(color.a * mix(wash * WASH, state == 0 ? 0.4 : 0.7, rim), 0.0, 1.0) * shown;
#ifdef IN_2D
	COLOR = vec4(color.rgb, alpha);
#else
	ALBEDO = color.rgb;
	ALPHA = alpha;
#endif
}
