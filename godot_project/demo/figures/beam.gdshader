// The visible shaft of a torch: a cone that fades along its length and towards its edges.
shader_type spatial;
render_mode unshaded, blend_add, depth_draw_never;

uniform vec3 colour : source_color = vec3(1.0, 0.9, 0.65);
uniform float beam_length = 3.0;

varying float nearness;

void vertex() {
	nearness = VERTEX.y / beam_length + 0.5;
}

void fragment() {
	float strength = clamp(nearness, 0.0, 1.0) * mix(0.45, 1.0, abs(dot(NORMAL, VIEW)));
	ALBEDO = colour * strength * 0.5;
	ALPHA = strength * 0.6;
}
