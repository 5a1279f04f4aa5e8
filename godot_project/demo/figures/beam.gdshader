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
	ALBEDO = colour;
	ALPHA = 0.4 * nearness * nearness * abs(dot(NORMAL, VIEW));
}
