// The badge over a guard's head. Its first lines are in meter.rs.

uniform int state;
uniform float fill;
uniform vec4 color : source_color;
uniform float min_screen_size;
uniform float pop;

varying vec2 point;

void vertex() {
#ifdef IN_2D
	point = VERTEX;
#else
	vec4 foot = MODELVIEW_MATRIX * vec4(0.0, 0.0, 0.0, 1.0);
	float half_screen = (PROJECTION_MATRIX * foot).w / abs(PROJECTION_MATRIX[1][1]);
	float radius = max(length(MODEL_MATRIX[0].xyz), min_screen_size * half_screen) * pop;
	point = VERTEX.xy;
	// It grows upwards, so that it never covers the head.
	VERTEX = foot.xyz + vec3(VERTEX.x, VERTEX.y + 1.0, 0.0) * radius;
#endif
}

float stroke(vec2 p, vec2 from, vec2 to) {
	vec2 along = to - from;
	return length(p - from - along * clamp(dot(p - from, along) / dot(along, along), 0.0, 1.0));
}

float eye(vec2 p) {
	return length(vec2(p.x, abs(p.y) + 0.55)) - 1.02;
}

float triangle(vec2 p) {
	vec2 corner = vec2(0.76, -0.66);
	p.x = abs(p.x);
	float edge = min(stroke(p, corner, vec2(0.0, 0.72)), stroke(p, corner, vec2(0.0, corner.y)));
	bool inside = p.y > corner.y && p.x < (0.72 - p.y) * corner.x / 1.38;
	return (inside ? -edge : edge) - 0.13;
}

float question_mark(vec2 p) {
	vec2 q = p - vec2(0.0, 0.25);
	float hook = q.x < 0.0 && q.y < 0.0 ? length(q + vec2(0.24, 0.0)) : abs(length(q) - 0.24);
	float stem = stroke(p, vec2(0.0, 0.01), vec2(0.0, -0.14));
	return min(min(hook, stem) - 0.095, length(p - vec2(0.0, -0.45)) - 0.115);
}

float exclamation_mark(vec2 p) {
	return min(stroke(p, vec2(0.0, 0.32), vec2(0.0, -0.14)) - 0.11, length(p - vec2(0.0, -0.48)) - 0.125);
}

void fragment() {
	// Signed distances to the badge's edge, and to the sign on it.
	float badge;
	float mark;
	float half_height = 0.8;
	float level = point.y;
	if (state == 0) {
		badge = eye(point);
		mark = length(point) - 0.22;
		level = point.x;
	} else if (state == 1) {
		badge = length(point) - 0.88;
		mark = question_mark(point * 1.1);
	} else if (state == 2) {
		badge = triangle(point);
		mark = exclamation_mark(point);
	} else {
		vec2 lens = point - vec2(-0.22, 0.22);
		badge = min(length(lens) - 0.64, stroke(point, vec2(0.2, -0.2), vec2(0.7, -0.7)) - 0.16);
		mark = 1.0;
		level = lens.y;
		half_height = 0.5;
	}
	float soft = fwidth(point.x);
	float rim = smoothstep(-soft, soft, badge + (state == 3 ? 0.17 : 0.11));
	float filled = 1.0 - smoothstep(-soft, soft, level - (2.0 * fill - 1.0) * half_height);
	// An Alert guard's badge stays solid while its meter drains.
	filled = state == 2 ? 1.0 : filled * (state == 3 ? 0.35 : 1.0);
	float marked = 1.0 - smoothstep(-soft, soft, mark);
	float lit = max(rim, abs(filled - marked));
	if (state == 1) {
		// It fills round the rim, clockwise from the top, to leave the sign whole.
		float turn = atan(-point.x, -point.y) / TAU + 0.5;
		lit = max(marked, smoothstep(-soft, soft, badge + 0.2) * (turn <= fill ? 1.0 : 0.12));
	}
	lit *= 1.0 - smoothstep(-soft, soft, badge);
	float alpha = color.a * mix(0.85, 1.0, lit) * (1.0 - smoothstep(-soft, soft, badge - 0.07));
#ifdef IN_2D
	COLOR = vec4(color.rgb * mix(0.12, 1.0, lit), alpha);
#else
	ALBEDO = color.rgb * mix(0.015, 1.0, lit);
	ALPHA = alpha;
#endif
}
